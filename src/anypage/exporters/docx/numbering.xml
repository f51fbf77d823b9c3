<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<w:numbering xmlns:w="{{ ns.w }}">
  {% for list in lists %}
  {% set id = loop.index %}
  <w:abstractNum w:abstractNumId="{{ id }}">
    <w:multiLevelType w:val="multilevel"/>
    {% for level in range(9) %}
    <w:lvl w:ilvl="{{ level }}">
      <w:start w:val="{{ list.start }}"/>
      <w:numFmt w:val="{{ list.format }}"/>
      {# A marker with words in it, such as "Step 2:", is wider than the indent. #}
      {% if list.pattern|length > 3 %}<w:suff w:val="space"/>{% endif %}
      {% if list.format != "bullet" %}
      <w:lvlText w:val="{{ list.pattern.replace("%", "%" ~ (level + 1)) }}"/>
      {% else %}
      <w:lvlText w:val="{{ "–" if id == 1 and level is odd else list.pattern }}"/>
      {% endif %}
      <w:lvlJc w:val="left"/>
      <w:pPr><w:ind w:left="{{ 360 * (level + 1) }}" w:hanging="360"/></w:pPr>
      <w:rPr>
        {% if list.format != "bullet" %}<w:b/>{% endif %}
        <w:color w:val="{{ color.accent }}"/>
      </w:rPr>
    </w:lvl>
    {% endfor %}
  </w:abstractNum>
  {% endfor %}
  {% for _ in lists %}
  <w:num w:numId="{{ loop.index }}"><w:abstractNumId w:val="{{ loop.index }}"/></w:num>
  {% endfor %}
</w:numbering>

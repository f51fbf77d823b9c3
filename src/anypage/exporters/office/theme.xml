<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<a:theme xmlns:a="{{ ns.a }}" name="anypage">
  <a:themeElements>
    <a:clrScheme name="anypage">
      {% for name, color in colors.items() %}
      <a:{{ name }}><a:srgbClr val="{{ color }}"/></a:{{ name }}>
      {% endfor %}
    </a:clrScheme>
    <a:fontScheme name="anypage">
      {% for slot, font in [("majorFont", theme.heading), ("minorFont", theme.body)] %}
      <a:{{ slot }}>
        <a:latin typeface="{{ font.typeface }}" pitchFamily="{{ font.pitch_family }}"/>
        <a:ea typeface=""/>
        <a:cs typeface=""/>
      </a:{{ slot }}>
      {% endfor %}
    </a:fontScheme>
    {# A theme must have three of each; all are plain, so that a new shape is too. #}
    {% set plain %}<a:solidFill><a:schemeClr val="phClr"/></a:solidFill>{% endset %}
    <a:fmtScheme name="anypage">
      <a:fillStyleLst>{{ plain * 3 }}</a:fillStyleLst>
      <a:lnStyleLst>
        {% for width in (6350, 12700, 19050) %}
        <a:ln w="{{ width }}">{{ plain }}</a:ln>
        {% endfor %}
      </a:lnStyleLst>
      <a:effectStyleLst>
        {% for _ in range(3) %}
        <a:effectStyle><a:effectLst/></a:effectStyle>
        {% endfor %}
      </a:effectStyleLst>
      <a:bgFillStyleLst>{{ plain * 3 }}</a:bgFillStyleLst>
    </a:fmtScheme>
  </a:themeElements>
</a:theme>

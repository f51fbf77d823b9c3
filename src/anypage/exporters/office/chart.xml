<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{% set points = chart.points %}
{% set is_donut, is_line = chart.kind == "donut", chart.kind == "line" %}
{% macro paint(index) %}
<a:solidFill>
  {% if colors %}<a:srgbClr val="{{ colors[index % colors|length] }}"/>
  {% else %}<a:schemeClr val="accent{{ index % 6 + 1 }}"/>{% endif %}
</a:solidFill>
{% endmacro %}
{% macro lettering(tag, bold) %}
<a:{{ tag }} sz="{{ [100, (chart.size_pt * 100)|int]|max }}" b="{{ bold }}">
  <a:solidFill><a:srgbClr val="{{ ink }}"/></a:solidFill>
</a:{{ tag }}>
{% endmacro %}
{% macro text(bold) %}
<c:txPr><a:bodyPr/><a:p><a:pPr>{{ lettering("defRPr", bold) }}</a:pPr></a:p></c:txPr>
{% endmacro %}
{% macro shown() %}
{% if not is_donut %}<c:dLblPos val="{{ "t" if is_line else "outEnd" }}"/>{% endif %}
<c:showLegendKey val="0"/><c:showVal val="1"/><c:showCatName val="0"/><c:showSerName val="0"/>
<c:showPercent val="0"/><c:showBubbleSize val="0"/>
{% endmacro %}
{# On a ring, a value lies over its slice, so it has a ground of its own. #}
{% macro label_style() %}
{% if is_donut %}
<c:spPr><a:solidFill><a:srgbClr val="{{ ground }}"/></a:solidFill></c:spPr>
{% endif %}
{{ text(1) }}
{% endmacro %}
{% set plot = "doughnutChart" if is_donut else "lineChart" if is_line else "barChart" %}
<c:chartSpace xmlns:c="{{ ns.c }}" xmlns:a="{{ ns.a }}" xmlns:r="{{ ns.r }}">
  <c:roundedCorners val="0"/>
  <c:chart>
    <c:autoTitleDeleted val="1"/>
    <c:plotArea>
      <c:layout/>
      <c:{{ plot }}>
        {% if is_line %}
        <c:grouping val="standard"/>
        {% elif not is_donut %}
        <c:barDir val="{{ "bar" if chart.kind == "bar" else "col" }}"/><c:grouping val="clustered"/>
        {% endif %}
        <c:varyColors val="{{ is_donut|int }}"/>
        <c:ser>
          <c:idx val="0"/><c:order val="0"/>
          <c:tx><c:strRef><c:f>Sheet1!$B$1</c:f>
            <c:strCache><c:ptCount val="1"/><c:pt idx="0"><c:v>{{ chart.name }}</c:v></c:pt></c:strCache>
          </c:strRef></c:tx>
          {% if is_line %}
          <c:spPr><a:ln w="{{ (chart.size_pt * 2500)|int }}" cap="rnd">{{ paint(0) }}</a:ln></c:spPr>
          <c:marker><c:symbol val="circle"/><c:size val="{{ [2, [72, (chart.size_pt * 0.7)|int]|min]|max }}"/><c:spPr>{{ paint(0) }}</c:spPr></c:marker>
          {% else %}
          <c:spPr>{{ paint(0) }}</c:spPr>
          {% if not is_donut %}<c:invertIfNegative val="0"/>{% endif %}
          {% for point in points if is_donut or colors|length > 1 %}
          <c:dPt>
            <c:idx val="{{ loop.index0 }}"/><c:invertIfNegative val="0"/>
            <c:spPr>{{ paint(loop.index0) }}</c:spPr>
          </c:dPt>
          {% endfor %}
          {% endif %}
          <c:dLbls>
            {% for point in points %}
            {% if not point.number_format %}
            <c:dLbl>
              <c:idx val="{{ loop.index0 }}"/>
              <c:tx><c:rich><a:bodyPr/>
                <a:p><a:r>{{ lettering("rPr", 1) }}<a:t>{{ point.written }}</a:t></a:r></a:p>
              </c:rich></c:tx>
              {{ label_style() }}{{ shown() }}
            </c:dLbl>
            {% elif point.number_format != points[0].number_format %}
            <c:dLbl>
              <c:idx val="{{ loop.index0 }}"/>
              <c:numFmt formatCode="{{ point.number_format }}" sourceLinked="0"/>
              {{ label_style() }}{{ shown() }}
            </c:dLbl>
            {% endif %}
            {% endfor %}
            <c:numFmt formatCode="{{ points[0].number_format or "General" }}" sourceLinked="0"/>
            {{ label_style() }}{{ shown() }}
          </c:dLbls>
          <c:cat><c:strRef><c:f>Sheet1!$A$2:$A${{ points|length + 1 }}</c:f>
            <c:strCache><c:ptCount val="{{ points|length }}"/>
              {% for point in points %}
              <c:pt idx="{{ loop.index0 }}"><c:v>{{ point.label }}</c:v></c:pt>
              {% endfor %}
            </c:strCache>
          </c:strRef></c:cat>
          <c:val><c:numRef><c:f>Sheet1!$B$2:$B${{ points|length + 1 }}</c:f>
            <c:numCache><c:formatCode>General</c:formatCode><c:ptCount val="{{ points|length }}"/>
              {% for point in points %}
              <c:pt idx="{{ loop.index0 }}"><c:v>{{ point.value }}</c:v></c:pt>
              {% endfor %}
            </c:numCache>
          </c:numRef></c:val>
          {% if is_line %}<c:smooth val="0"/>{% endif %}
        </c:ser>
        {% if is_donut %}
        <c:firstSliceAng val="0"/><c:holeSize val="55"/>
        {% else %}
        {% if is_line %}<c:marker val="1"/>{% else %}<c:gapWidth val="50"/>{% endif %}
        <c:axId val="1"/><c:axId val="2"/>
        {% endif %}
      </c:{{ plot }}>
      {% if not is_donut %}
      <c:catAx>
        <c:axId val="1"/>
        <c:scaling><c:orientation val="{{ "maxMin" if chart.kind == "bar" else "minMax" }}"/></c:scaling>
        <c:delete val="0"/><c:axPos val="{{ "l" if chart.kind == "bar" else "b" }}"/>
        <c:majorTickMark val="none"/><c:minorTickMark val="none"/><c:tickLblPos val="low"/>
        <c:spPr><a:ln w="9525">
          <a:solidFill><a:srgbClr val="{{ ink }}"><a:alpha val="35000"/></a:srgbClr></a:solidFill>
        </a:ln></c:spPr>
        <c:crossAx val="2"/><c:crosses val="autoZero"/>
      </c:catAx>
      <c:valAx>
        <c:axId val="2"/>
        <c:scaling>
          <c:orientation val="minMax"/>
          {% if not is_line and points|map(attribute="value")|min >= 0 %}<c:min val="0"/>{% endif %}
        </c:scaling>
        <c:delete val="1"/><c:axPos val="{{ "t" if chart.kind == "bar" else "l" }}"/>
        <c:crossAx val="1"/><c:crosses val="autoZero"/><c:crossBetween val="between"/>
      </c:valAx>
      {% endif %}
      <c:spPr><a:noFill/></c:spPr>
    </c:plotArea>
    {% if is_donut %}<c:legend><c:legendPos val="r"/><c:overlay val="0"/></c:legend>{% endif %}
    <c:plotVisOnly val="1"/>
  </c:chart>
  <c:spPr><a:noFill/><a:ln><a:noFill/></a:ln></c:spPr>
  {{ text(0) }}
  <c:externalData r:id="{{ workbook_id }}"><c:autoUpdate val="0"/></c:externalData>
</c:chartSpace>

<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{# Sizes are in points here. Word wants half points for type, and twips for spacing. #}
{% macro sized(points) %}
{% set half = (points * 2 * package.scale)|round|int %}<w:sz w:val="{{ half }}"/><w:szCs w:val="{{ half }}"/>
{% endmacro %}
{% macro lettering(size=0, tone="", bold=false, italic=false, heading=false, code=false) %}
<w:rPr>
  {% if heading %}<w:rFonts w:asciiTheme="majorHAnsi" w:hAnsiTheme="majorHAnsi"/>{% endif %}
  {% if code %}<w:rFonts w:ascii="{{ code_font }}" w:hAnsi="{{ code_font }}"/>{% endif %}
  {% if bold or (heading and theme.heading.bold) %}<w:b/>{% endif %}
  {% if bold or heading %}<w:bCs/>{% endif %}
  {% if italic %}<w:i/>{% endif %}
  {% if tone %}<w:color w:val="{{ color[tone] }}"/>{% endif %}
  {% if size %}{{ sized(size) }}{% endif %}
</w:rPr>
{% endmacro %}
{% macro line(side, tone="rule", eighths=4, space=0) %}
<w:{{ side }} w:val="single" w:sz="{{ eighths }}" w:space="{{ space }}" w:color="{{ color[tone] }}"/>
{% endmacro %}
{% macro shade(tone) %}<w:shd w:val="clear" w:color="auto" w:fill="{{ color[tone] }}"/>{% endmacro %}
{# `first` and `last` are paragraph properties that the schema puts before and after spacing. #}
{% macro style(name, before=0, after=0, keep=false, leading=0, first="", last="") %}
{% set text = lettering(**kwargs) %}
<w:style w:type="paragraph" w:styleId="{{ name.title().replace(" ", "") }}">
  <w:name w:val="{{ name }}"/><w:basedOn w:val="Normal"/>
  {% if keep %}<w:next w:val="BodyText"/>{% endif %}
  <w:qFormat/>
  <w:pPr>
    {% if keep %}<w:keepNext/><w:keepLines/>{% endif %}
    {{ first }}
    <w:spacing w:before="{{ (before * 20 * package.scale)|int }}" w:after="{{ (after * 20 * package.scale)|int }}"
      {% if leading %}w:line="{{ (leading * 240)|int }}" w:lineRule="auto"{% endif %}/>
    {{ last }}
  </w:pPr>
  {{ text }}
</w:style>
{% endmacro %}
{% macro table_style(name, above, beside, before=beside) %}
<w:style w:type="table" w:customStyle="1" w:styleId="{{ name.replace(" ", "") }}">
  <w:name w:val="{{ name }}"/><w:basedOn w:val="TableNormal"/>
  <w:tblPr>
    <w:tblBorders>{{ kwargs.get("borders", "") }}</w:tblBorders>
    <w:tblCellMar>
      <w:top w:w="{{ above * 20 }}" w:type="dxa"/><w:left w:w="{{ before * 20 }}" w:type="dxa"/>
      <w:bottom w:w="{{ above * 20 }}" w:type="dxa"/><w:right w:w="{{ beside * 20 }}" w:type="dxa"/>
    </w:tblCellMar>
  </w:tblPr>
  {% if kwargs.get("tinted") %}<w:tcPr>{{ shade("tint") }}</w:tcPr>{% endif %}
  <w:tblStylePr w:type="firstRow">
    <w:tcPr><w:tcBorders>{{ line("bottom", "accent", 10) }}</w:tcBorders>{{ shade("tint") }}</w:tcPr>
  </w:tblStylePr>
</w:style>
{% endmacro %}
{% macro outline(level) %}<w:outlineLvl w:val="{{ level }}"/>{% endmacro %}
{% macro border(side, tone, eighths, space) %}<w:pBdr>{{ line(side, tone, eighths, space) }}</w:pBdr>{% endmacro %}
{% macro at_end() %}<w:jc w:val="right"/>{% endmacro %}
{% macro indent(twips) %}<w:ind w:left="{{ twips|int }}"/>{% endmacro %}
{% macro far_tab(inset=0) %}<w:tabs><w:tab w:val="right" w:pos="{{ package.text_width - inset }}"/></w:tabs>{% endmacro %}
{% macro listed(id, level) %}<w:numPr><w:ilvl w:val="{{ level }}"/><w:numId w:val="{{ id }}"/></w:numPr>{% endmacro %}
{% set lang = package.content.lang %}
<w:styles xmlns:w="{{ ns.w }}">
  <w:docDefaults>
    <w:rPrDefault><w:rPr>
      <w:rFonts w:asciiTheme="minorHAnsi" w:hAnsiTheme="minorHAnsi"
        w:cs="{{ complex_font or theme.body.typeface }}" w:eastAsia="{{ asian_font or theme.body.typeface }}"/>
      <w:color w:val="{{ color.ink }}"/><w:kern w:val="2"/>{{ sized(10.5) }}
      <w:lang w:val="{{ lang }}" w:eastAsia="{{ lang }}" w:bidi="{{ lang }}"/>
    </w:rPr></w:rPrDefault>
    <w:pPrDefault><w:pPr><w:widowControl/></w:pPr></w:pPrDefault>
  </w:docDefaults>
  <w:style w:type="paragraph" w:default="1" w:styleId="Normal">
    <w:name w:val="Normal"/><w:qFormat/>
    <w:pPr><w:spacing w:line="{{ (leading * 240)|int }}" w:lineRule="auto"/></w:pPr>
  </w:style>

  {{ style("Logo", after=10, keep=true) }}
  {{ style("Far Logo", after=4, leading=1, last=at_end()) }}
  {{ style("Brand", after=6, keep=true, size=12, tone="heading", bold=true) }}
  {{ style("Sender", after=6, size=18, tone="heading", heading=true) }}
  {{ style("Contact", leading=1, size=8.5, tone="muted") }}
  {{ style("Line") }}
  {{ style("Long Answer", 0, 30) }}
  {{ style("Short Answer", 0, 7) }}
  {{ style("Signed", 28, 0, keep=true, bold=true) }}
  {{ style("Subject", 6, 7, keep=true, size=12, tone="heading", heading=true) }}
  {{ style("Kicker", after=2, keep=true, size=9.5, tone="accent", bold=true) }}
  {{ style("Lead In", after=2, keep=true, size=12, tone="muted") }}
  {{ style("Title", 3, after=6, keep=true, leading=title_leading, size=28, tone="heading", heading=true) }}
  {{ style("Subtitle", after=12, size=13.5, tone="muted") }}
  {{ style("heading 1", 16, 7, true, title_leading, border("bottom", "accent", 8, 3), outline(0),
           size=16, tone="heading", heading=true) }}
  {{ style("heading 2", 13, 4, true, title_leading, last=outline(1), size=13, tone="accent", heading=true) }}
  {{ style("heading 3", 10, 3, true, last=outline(2), size=11, tone="heading", bold=true) }}
  {{ style("heading 4", 8, 2, true, last=outline(3), tone="muted", bold=true) }}

  {{ style("Body Text", 2, 7) }}
  {{ style("Lead", 2, 9, size=12) }}
  {{ style("Entry", 7, 1, bold=true) }}
  {{ style("Detail", 0, 2, size=10) }}
  {{ style("Note", 2, 2, size=9, tone="muted") }}
  {% for kind in ("Bullet", "Number") %}
  {% set id = loop.index %}
  {% for name in ("", " 2", " 3") %}
  {{ style("List " ~ kind ~ name, 1, 3, first=listed(id, loop.index0)) }}
  {% endfor %}
  {% endfor %}
  {{ style("Answer", 14, 2) }}
  {{ style("Quote", 10, 0, first=border("left", "accent", 18, 10), last=indent(300), size=12.5, italic=true) }}
  {{ style("Quote Source", 4, 10, last=indent(300), size=9.5, tone="muted", bold=true) }}
  {{ style("Code Block", 6, 8, leading=1, first=shade("tint"), size=9, code=true) }}
  {{ style("Figure", 8, 4, leading=1) }}
  {{ style("caption", 0, 10, size=9, tone="muted") }}
  {{ style("Total", 1, 2, first=far_tab(120), last=indent(package.text_width / 2)) }}
  {{ style("Grand Total", 3, 10, first=border("top", "accent", 8, 4) + far_tab(120),
           last=indent(package.text_width / 2), size=12, bold=true) }}
  {{ style("Table Text", 0, 1, size=10) }}
  {{ style("Table Heading", 0, 1, size=10, tone="heading", bold=true) }}
  {{ style("Table Title", 0, 1, bold=true) }}
  {{ style("Event", 0, 1, size=8.5, tone="accent", bold=true) }}
  {{ style("Empty Day", 2, 22, size=9, tone="muted") }}
  {{ style("Price", 1, 3, size=14, tone="accent", bold=true) }}
  {{ style("Big Number", 2, 0, leading=title_leading, size=24, tone="accent", heading=true) }}
  {{ style("Signature", 18, 3, first=border("bottom", "muted", 4, 2), size=14, italic=true) }}
  {{ style("Table Gap", leading=1, size=5) }}
  {{ style("footer", first=far_tab(), size=8.5, tone="muted") }}

  {% for name, text in [
    ("Strong", lettering(bold=true)),
    ("Label", lettering(tone="accent")),
    ("Value", lettering(tone="accent")),
    ("Code", lettering(code=true, size=9.5)),
  ] %}
  <w:style w:type="character" w:styleId="{{ name }}"><w:name w:val="{{ name }}"/><w:qFormat/>{{ text }}</w:style>
  {% endfor %}
  <w:style w:type="character" w:styleId="OldPrice">
    <w:name w:val="Old Price"/><w:rPr><w:strike/><w:color w:val="{{ color.muted }}"/></w:rPr>
  </w:style>
  <w:style w:type="character" w:styleId="Hyperlink">
    <w:name w:val="Hyperlink"/><w:rPr><w:color w:val="{{ color.accent }}"/><w:u w:val="single"/></w:rPr>
  </w:style>

  <w:style w:type="table" w:default="1" w:styleId="TableNormal"><w:name w:val="Normal Table"/></w:style>
  {% set gutters %}
  {% for side in ("insideH", "insideV") %}<w:{{ side }} w:val="single" w:sz="48" w:space="0" w:color="FFFFFF"/>{% endfor %}
  {% endset %}
  {% set grid %}
  {% for side in ("top", "left", "bottom", "right", "insideH", "insideV") %}{{ line(side) }}{% endfor %}
  {% endset %}
  {{ table_style("Data Table", 4, 6, borders=line("bottom") + line("insideH")) }}
  {{ table_style("Ruled Table", 4, 12, 0, borders=line("insideH")) }}
  {{ table_style("Letterhead Table", 6, 0, borders=line("bottom", "accent", 10)) }}
  {{ table_style("Plain Table", 1, 12, 0) }}
  {{ table_style("Calendar Table", 2, 4, borders=grid) }}
  {{ table_style("Form Table", 3, 6, borders=grid) }}
  {{ table_style("Panel Table", 9, 10, borders=gutters, tinted=true) }}
</w:styles>

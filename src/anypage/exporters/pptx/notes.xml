<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{# A notes page, or their master: the slide's picture above the speaker's text. #}
{% set is_master = kind == "notesMaster" %}
{% macro place(x, y, width, height) %}
<a:xfrm><a:off x="{{ x|int }}" y="{{ y|int }}"/><a:ext cx="{{ width|int }}" cy="{{ height|int }}"/></a:xfrm>
<a:prstGeom prst="rect"><a:avLst/></a:prstGeom>
{% endmacro %}
<p:{{ kind }} xmlns:a="{{ ns.a }}" xmlns:p="{{ ns.p }}">
  <p:cSld>
    <p:spTree>
      <p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr>
      <p:grpSpPr/>
      <p:sp>
        <p:nvSpPr><p:cNvPr id="2" name="Slide"/><p:cNvSpPr/><p:nvPr><p:ph type="sldImg" idx="2"/></p:nvPr></p:nvSpPr>
        <p:spPr>
          {% if is_master %}
          {% set width = [5486400, 3429000 / shape]|min %}
          {{ place(3429000 - width / 2, 685800, width, width * shape) }}
          {% endif %}
        </p:spPr>
      </p:sp>
      <p:sp>
        <p:nvSpPr><p:cNvPr id="3" name="Notes"/><p:cNvSpPr/><p:nvPr><p:ph type="body" idx="3"/></p:nvPr></p:nvSpPr>
        <p:spPr>{% if is_master %}{{ place(685800, 4343400, 5486400, 4114800) }}{% endif %}</p:spPr>
        <p:txBody>
          <a:bodyPr/>
          {% for line in lines %}
          <a:p><a:r><a:t>{{ line }}</a:t></a:r></a:p>
          {% endfor %}
        </p:txBody>
      </p:sp>
    </p:spTree>
  </p:cSld>
  {% if is_master %}
  <p:clrMap bg1="lt1" tx1="dk1" bg2="lt2" tx2="dk2" accent1="accent1" accent2="accent2" accent3="accent3"
    accent4="accent4" accent5="accent5" accent6="accent6" hlink="hlink" folHlink="folHlink"/>
  <p:notesStyle><a:lvl1pPr><a:defRPr sz="1200"/></a:lvl1pPr></p:notesStyle>
  {% endif %}
</p:{{ kind }}>

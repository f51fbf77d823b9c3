<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<w:ftr xmlns:w="{{ ns.w }}">
  <w:p>
    <w:pPr><w:pStyle w:val="Footer"/>{% if package.right_to_left %}<w:bidi/>{% endif %}</w:pPr>
    {# A long title would push the number off the line. #}
    <w:r><w:t>{{ title if title|length <= 70 else "" }}</w:t><w:tab/></w:r>
    <w:fldSimple w:instr="PAGE"><w:r><w:t>2</w:t></w:r></w:fldSimple>
  </w:p>
</w:ftr>

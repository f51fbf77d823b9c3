<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<w:settings xmlns:w="{{ ns.w }}">
  <w:embedTrueTypeFonts/>
  <w:compat>
    {# Without this, Word opens the file in Compatibility Mode. #}
    <w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"/>
  </w:compat>
</w:settings>

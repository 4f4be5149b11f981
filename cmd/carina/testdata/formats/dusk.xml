<?xml version="1.0" encoding="UTF-8"?>
<RenderPath version="1" extends="default">
  <!-- Crépuscule. -->
  <Float name="strength" value="0.25"/>
  <Pass name="tint" shader="tint.glsl"/>
</RenderPath>

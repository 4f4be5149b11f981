<RenderPath version="1" extends="default">
    <Float name="radius" value="0"/>
    <Float4 name="ringColor" value="0.3 2.5 4"/>
    <Float name="vignette" value="0.6"/>

    <!-- The ring is light, so it goes in before bloom. The vignette darkens the finished picture. -->
    <Pass name="sonar" shader="sonar.glsl" before="bloom" when="radius" blend="Add"/>
    <Pass name="vignette" shader="vignette.glsl" when="vignette"/>
</RenderPath>

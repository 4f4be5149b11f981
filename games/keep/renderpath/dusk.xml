<RenderPath version="1" extends="default">
    <Pass name="grade" shader="grade.glsl"/>
</RenderPath>

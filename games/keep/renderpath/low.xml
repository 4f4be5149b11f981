<!-- A quarter of the pixels, and no shadows. -->
<RenderPath version="1" extends="default">
    <RenderTarget name="scene" format="A16B16G16R16F" relSize="0.5"/>
    <Pass name="shadows"/>
</RenderPath>

<?xml version="1.0" encoding="utf-8"?>
<RenderPath version="1" name="default">
    <RenderTarget name="scene" format="A16B16G16R16F" multisample="Yes"/>
    <RenderTarget name="glow4" format="A16B16G16R16F" relSize="0.25"/>
    <RenderTarget name="glow8" format="A16B16G16R16F" relSize="0.125"/>
    <RenderTarget name="glow16" format="A16B16G16R16F" relSize="0.0625"/>
    <RenderTarget name="glow32" format="A16B16G16R16F" relSize="0.03125"/>
    <RenderTarget name="glow64" format="A16B16G16R16F" relSize="0.015625"/>

    <Section name="default">
        <Pass name="shadows" drawShadows="Yes"/>

        <Pass name="scene" renderTarget="scene">
            <Phase name="opaque" sort="None">
                <Sequence shader="opaque"/>
                <Sequence shader="masked"/>
            </Phase>
            <Phase name="sky"><Sequence shader="sky"/></Phase>
            <Phase name="seeThrough" sort="BackToFront">
                <Sequence shader="glass"/>
                <Sequence shader="alpha"/>
                <Sequence shader="particles"/>
            </Phase>
        </Pass>

        <!-- Bloom blurs what is bright down a chain of smaller targets, and sums them on the way back. -->
        <Pass name="bloom" when="bloom" shader="bloomStart" renderTarget="glow4"><Texture name="image" value="scene"/></Pass>
        <Pass name="down8" when="bloom" shader="bloomDown" renderTarget="glow8"><Texture name="image" value="glow4"/></Pass>
        <Pass name="down16" when="bloom" shader="bloomDown" renderTarget="glow16"><Texture name="image" value="glow8"/></Pass>
        <Pass name="down32" when="bloom" shader="bloomDown" renderTarget="glow32"><Texture name="image" value="glow16"/></Pass>
        <Pass name="down64" when="bloom" shader="bloomDown" renderTarget="glow64"><Texture name="image" value="glow32"/></Pass>
        <Pass name="up32" when="bloom" shader="bloomUp" renderTarget="glow32" blend="Alpha"><Texture name="image" value="glow64"/></Pass>
        <Pass name="up16" when="bloom" shader="bloomUp" renderTarget="glow16" blend="Alpha"><Texture name="image" value="glow32"/></Pass>
        <Pass name="up8" when="bloom" shader="bloomUp" renderTarget="glow8" blend="Alpha"><Texture name="image" value="glow16"/></Pass>
        <Pass name="up4" when="bloom" shader="bloomUp" renderTarget="glow4"><Texture name="image" value="glow8"/></Pass>

        <Pass name="tonemap" shader="tonemap">
            <Texture name="image" value="scene"/>
            <Texture name="glow" value="glow4"/>
        </Pass>
        <Pass name="fxaa" when="fxaa" shader="fxaa"/>
        <Pass name="gui" drawGui="Yes"/>
    </Section>
</RenderPath>

<?xml version="1.0" encoding="utf-8"?>
<!-- For weak GPUs: one pass, straight into the frame, and no shadows. Each surface is tone mapped as it is drawn. -->
<RenderPath version="1" name="cheap">
    <Section name="default">
        <Pass name="scene">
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
        <Pass name="gui" drawGui="Yes"/>
    </Section>
</RenderPath>

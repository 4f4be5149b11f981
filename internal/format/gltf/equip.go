package gltf

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
)

// lightNames returns the JSON spelling of each LightKind.
func lightNames() []string { return []string{"directional", "point", "spot"} }

// fixtures decodes what a node may carry besides a mesh.
func (d *decoder) fixtures() (err error) {
	if d.cameras, err = each("cameras", d.doc.Cameras, camera); err != nil {
		return err
	}
	d.lights, err = each("extensions.KHR_lights_punctual.lights", d.doc.Extensions.Punctual.Lights, light)
	return err
}

// camera mends numbers that make no lens: a stray camera must not cost a model.
func camera(j *jsonCamera) (c Camera, err error) {
	var lens jsonLens
	switch j.Type {
	case "perspective":
		lens = or(j.Perspective, lens)
		if c.FOV = lens.YFOV; c.FOV <= 0 || c.FOV >= math.Pi {
			c.FOV = math.Pi / 3
		}
	case "orthographic":
		lens = or(j.Orthographic, lens)
		c.Height = cmp.Or(min(2*max(lens.YMag, -lens.YMag), math.MaxFloat32), 2)
	default:
		return c, fmt.Errorf("type: is %q, and must be perspective or orthographic", j.Type)
	}
	if c.Near = max(lens.ZNear, 0); lens.ZFar > c.Near {
		c.Far = lens.ZFar
	}
	return c, nil
}

func light(j *jsonLight) (Light, error) {
	kind := slices.Index(lightNames(), j.Type)
	if kind < 0 {
		return Light{}, fmt.Errorf("type: is %q, and must be directional, point or spot", j.Type)
	}
	l := Light{Kind: LightKind(kind), Color: [3]float32{1, 1, 1}, Intensity: max(or(j.Intensity, 1), 0), Range: max(j.Range, 0)}
	if l.Kind == Spot {
		l.Outer = max(0, min(or(j.Spot.Outer, math.Pi/4), math.Pi/2))
		l.Inner = max(0, min(j.Spot.Inner, l.Outer))
	}
	err := vector("color", l.Color[:], j.Color)
	return l, err
}

// equip gives a node its camera, light and extras.
func (d *decoder) equip(n *Node, j *jsonNode) error {
	camera, errCamera := optionalIndex("camera", j.Camera, len(d.cameras))
	light, errLight := optionalIndex("extensions.KHR_lights_punctual.light", j.Extensions.Punctual.Light, len(d.lights))
	if err := cmp.Or(errCamera, errLight); err != nil {
		return err
	}
	if camera != None {
		n.Camera = &d.cameras[camera]
	}
	if light != None {
		n.Light = &d.lights[light]
	}
	var text bytes.Buffer
	if bytes.HasPrefix(j.Extras, []byte("{")) && json.Compact(&text, j.Extras) == nil && text.String() != "{}" {
		n.Extras = text.String()
	}
	return nil
}

// equip is the inverse of the decoder's.
func (e *encoder) equip(j *jsonNode, n *Node) {
	j.Extras = json.RawMessage(n.Extras)
	if c := n.Camera; c != nil {
		lens := &jsonLens{YFOV: c.FOV, YMag: c.Height / 2, ZNear: c.Near, ZFar: c.Far}
		camera := jsonCamera{Type: "perspective", Perspective: lens}
		if c.FOV == 0 {
			camera = jsonCamera{Type: "orthographic", Orthographic: lens}
		}
		j.Camera = add(&e.doc.Cameras, camera)
	}
	if l := n.Light; l != nil {
		light := jsonLight{Type: lightNames()[l.Kind], Color: l.Color[:], Intensity: &l.Intensity, Range: l.Range}
		if l.Kind == Spot {
			light.Spot.Inner, light.Spot.Outer = l.Inner, &l.Outer
		}
		j.Extensions.Punctual.Light = add(&e.doc.Extensions.Punctual.Lights, light)
		e.use("KHR_lights_punctual")
	}
}

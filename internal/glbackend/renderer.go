//go:build cgo

package glbackend

import (
	"errors"
	"fmt"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
)

// Renderer draws lists in one context, which must be current whenever a method is called. What it
// makes goes with the context.
type Renderer struct {
	name      string
	maxSide   int // of a texture or a frame
	maxTexels int // of a buffer texture

	target   target
	output   output
	post     post
	programs map[variant]*program
	meshes   map[*drawlist.Mesh]*mesh
	textures map[*drawlist.Texture]*texture

	users      userShaders
	current    *program
	drawn      drawState
	texturing  texturing
	failUpload func() error
	faults     error               // of this frame, which went on
	blank      []*drawlist.Texture // for this frame's List.Blank
	liftsMatte bool                // this frame's tone curve has a toe that matte surfaces make up for

	view         *drawlist.View // that is being drawn
	viewFeatures feature        // what its lights and surroundings ask of shaders
	frame        block[frameBlock]
	lighting     lighting
	environment  environment
	spriting     spriting
	paneling     *paneling

	instances instancing

	spray   drawlist.Spray // that is being drawn
	softens bool           // sceneDepth is that of the canvas that it is drawn on

	skins, billboards, lines, flat stream
	names                          *names
	skinFirst, skinEnd             int           // the part of List.Skins that is on the device
	keptSkins                      []geom.Affine // a copy of that, if it is short
	quads                          int           // how many billboards names.quadIndices can draw
	lineVertices                   []lineVertex
	calls                          int // issued in the last frame
}

// names are the objects that live as long as a Renderer.
type names struct {
	skinTexture, billboardTexture     uint32
	billboardVAO, lineVAO, overlayVAO uint32
	quadIndices                       uint32
}

// NewRenderer prepares to draw in the current context, whose functions lookup finds.
func NewRenderer(lookup Lookup) (*Renderer, error) {
	if err := load(lookup); err != nil {
		return nil, err
	}
	limit := func(name uint32) int {
		var v int32
		gl.GetIntegerv(name, &v)
		return int(v)
	}
	n := new(names)
	gl.GenTextures(1, &n.skinTexture)
	gl.GenTextures(1, &n.billboardTexture)
	gl.GenVertexArrays(1, &n.billboardVAO)
	gl.GenVertexArrays(1, &n.lineVAO)
	gl.GenVertexArrays(1, &n.overlayVAO)
	gl.GenBuffers(1, &n.quadIndices)
	gl.PixelStorei(gl.UNPACK_ALIGNMENT, 1)
	gl.DepthFunc(gl.LEQUAL)
	gl.Disable(gl.DITHER)
	return &Renderer{
		name:      gl.GoStr(gl.GetString(gl.RENDERER)) + ", OpenGL " + gl.GoStr(gl.GetString(gl.VERSION)),
		maxSide:   min(limit(gl.MAX_TEXTURE_SIZE), limit(gl.MAX_RENDERBUFFER_SIZE), drawlist.MaxTextureSide),
		maxTexels: limit(gl.MAX_TEXTURE_BUFFER_SIZE),
		programs:  map[variant]*program{},
		meshes:    map[*drawlist.Mesh]*mesh{},
		textures:  map[*drawlist.Texture]*texture{},
		names:     n,
		texturing: newTexturing(),
	}, lastError()
}

// Name says which GPU and driver draw. It needs no current context.
func (r *Renderer) Name() string { return r.name }

// CheckSize refuses a frame that is too large for the GPU. It needs no current context.
func (r *Renderer) CheckSize(width, height int) error {
	if max(width, height) > r.maxSide {
		return fmt.Errorf("a %dx%d frame is too large: the limit is %d a side", width, height, r.maxSide)
	}
	return nil
}

// release ends a frame: it frees what the list asks, and adds what was reported to the frame's error.
func (r *Renderer) release(l *drawlist.List, err *error) {
	if r.faults != nil {
		*err, r.faults = errors.Join(*err, r.faults), nil
	}
	l.Blank, r.blank = append(l.Blank, r.blank...), r.blank[:0]
	for _, s := range l.FreeShaders {
		r.freeShader(s)
	}
	for _, m := range l.FreeMeshes {
		r.freeMesh(m)
	}
	for _, t := range l.FreeTextures {
		r.freeTexture(t)
	}
}

// lastError asks the driver whether anything failed. That can stall it, so a steady frame never asks.
func lastError() error {
	switch code := gl.GetError(); code {
	case gl.NO_ERROR:
		return nil
	case gl.OUT_OF_MEMORY:
		return errors.New("the GPU is out of memory")
	default:
		return fmt.Errorf("OpenGL error %#x", code)
	}
}

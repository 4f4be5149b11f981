//go:build cgo

package suite

import (
	"fmt"
	"hash/crc32"
	"image"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/glbackend"
	"github.com/carina-engine/carina/render/opengl"
	"github.com/carina-engine/carina/scene"
)

// newCubes returns a cloud that is all in view.
func newCubes(n int) (*cloud, error) {
	return newCloud(n, 1, 40, scene.At(30, 40, 140).LookingAt(geom.Vec3{}))
}

// makeDefaultCubes shows what the sky, shadows and effects cost: the engine has
// them all on, against the floor of makeCubes, which has none. The pictures
// differ, so the checksums are of the number of cubes drawn.
func makeDefaultCubes(n int) (Pair, error) {
	pair, err := makeCubes(n)
	if err != nil {
		return Pair{}, err
	}
	closePlain := pair.Close
	c, err := newCubes(n)
	if err == nil {
		err = c.app.Use(&opengl.Offscreen{Width: frameWidth, Height: frameHeight})
	}
	if err != nil {
		closePlain()
		return Pair{}, err
	}
	pair.Engine = Side{Prepare: c.moveEngine, Pass: c.frame, Sum: func() uint64 { return uint64(c.gfx.Stats().Instances) }}
	pair.Floor.Sum = func() uint64 { return uint64(n) }
	pair.Close = func() {
		c.close()
		closePlain()
	}
	return pair, nil
}

// bindMatrices binds the buffer that the current shader reads its matrices from to ARRAY_BUFFER.
func bindMatrices(*glbackend.Renderer) error {
	var program, unit, buffer int32
	gl.GetIntegerv(gl.CURRENT_PROGRAM, &program)
	gl.GetUniformiv(uint32(program), gl.GetUniformLocation(uint32(program), gl.Str("instanceData\x00")), &unit)
	gl.ActiveTexture(gl.TEXTURE0 + uint32(unit))
	gl.GetIntegerv(gl.TEXTURE_BUFFER_DATA_STORE_BINDING, &buffer)
	gl.BindBuffer(gl.ARRAY_BUFFER, uint32(buffer))
	return nil
}

// makeCubes gives the floor a context of its own, in which the engine draws one
// frame to leave its shader, mesh and buffers bound. From then on the floor
// calls OpenGL directly. The checksums are of the pictures.
func makeCubes(n int) (Pair, error) {
	raw, err := glbackend.NewOffscreen(frameWidth, frameHeight)
	if err != nil {
		return Pair{}, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	c, err := newCubes(n)
	if err == nil {
		err = c.simplify()
	}
	if err == nil {
		c.builder.Attach(raw)
		err = c.app.RunFrames(1)
		c.builder.Attach(nil)
	}
	if err == nil {
		err = raw.Do(bindMatrices)
	}
	if err == nil {
		err = c.app.Use(&opengl.Offscreen{Width: frameWidth, Height: frameHeight})
	}
	if err != nil {
		raw.Close()
		return Pair{}, err
	}
	matrices := make([]geom.Affine, n)
	draw := func(*glbackend.Renderer) error {
		const indicesOfABox = 36
		gl.Disable(gl.BLEND)
		gl.Enable(gl.DEPTH_TEST)
		gl.Enable(gl.CULL_FACE)
		gl.Enable(gl.FRAMEBUFFER_SRGB)
		gl.DepthMask(true)
		gl.Clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)
		gl.BufferSubData(gl.ARRAY_BUFFER, 0, n*int(unsafe.Sizeof(matrices[0])), unsafe.Pointer(&matrices[0]))
		gl.DrawElementsInstanced(gl.TRIANGLES, indicesOfABox, gl.UNSIGNED_INT, nil, int32(n))
		gl.Finish()
		return nil
	}
	sum := func(img *image.RGBA, err error) uint64 {
		if c.app.Fail(err); err != nil {
			return 0
		}
		return uint64(crc32.ChecksumIEEE(img.Pix))
	}
	return Pair{
		Close: func() {
			c.close()
			raw.Close()
		},
		Engine: Side{Prepare: c.moveEngine, Pass: c.frame, Sum: func() uint64 { return sum(c.builder.Sink().Picture()) }},
		Floor: Side{
			Prepare: c.moveFloor,
			Pass: func() {
				for i := range matrices {
					composeInto(&matrices[i], &c.places[i])
				}
				c.app.Fail(raw.Do(draw))
			},
			Sum: func() uint64 { return sum(raw.Picture()) },
		},
	}, nil
}

package sky

import (
	"encoding/binary"
	"math"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/format/hdr"
	"github.com/carina-engine/carina/internal/format/picture"
)

// The most texels of a panorama's small copy.
const smallWidth, smallHeight = 1024, 512

// Decode reads a panorama from a Radiance file or an ordinary image.
func Decode(name string, data []byte) (*drawlist.Panorama, error) {
	if hdr.Is(data) {
		img, err := hdr.Decode(data)
		if err != nil {
			return nil, err
		}
		return NewPanorama(name, img.Width, img.Height, func(x, y int) geom.Vec3 { return geom.V3(img.At(x, y)) }), nil
	}
	img, err := picture.Decode(data)
	if err != nil {
		return nil, err
	}
	var linear [256]float32
	for i := range linear {
		linear[i] = geom.RGB(float32(i)/255, 0, 0).Linear().R
	}
	return NewPanorama(name, img.Rect.Dx(), img.Rect.Dy(), func(x, y int) geom.Vec3 {
		p := img.Pix[y*img.Stride+4*x:]
		return geom.V3(linear[p[0]], linear[p[1]], linear[p[2]])
	}), nil
}

// NewPanorama makes a panorama from the linear colour of each texel.
func NewPanorama(name string, width, height int, at func(x, y int) geom.Vec3) *drawlist.Panorama {
	w, h := min(width, smallWidth), min(height, smallHeight)
	p := &drawlist.Panorama{Full: blank(name, width, height), Small: blank(name, w, h)}
	small := make([]geom.Vec3, w*h)
	for i := range small {
		x0, x1, y0, y1 := i%w*width/w, (i%w+1)*width/w, i/w*height/h, (i/w+1)*height/h
		for y := y0; y < y1; y++ {
			for x := x0; x < x1; x++ {
				c := at(x, y).Min(geom.V3(brightest, brightest, brightest))
				binary.NativeEndian.PutUint32(p.Full.Pixels[4*(y*width+x):], pack(c))
				small[i] = small[i].Add(c)
			}
		}
		small[i] = small[i].Mul(1 / float32((x1-x0)*(y1-y0)))
		binary.NativeEndian.PutUint32(p.Small.Pixels[4*i:], pack(small[i]))
	}
	// A tiny picture is sampled more finely than it has texels.
	across, down := w*(1+63/w), h*(1+31/h)
	p.Irradiance = integrate(across, down, func(x, y int, _ geom.Vec3) geom.Vec3 { return small[y*h/down*w+x*w/across] })
	for _, c := range small[h*15/32*w:][:w] {
		p.Horizon = p.Horizon.Add(c.Mul(1 / float32(w)))
	}
	return p
}

func blank(name string, width, height int) drawlist.Texture {
	return drawlist.Texture{Name: name, Width: width, Height: height, Pixels: make([]byte, 4*width*height), WrapV: drawlist.Clamp}
}

// brightest is within the range of both a half float and a packed texel.
const brightest = 60000

// pack gives a colour three 9-bit mantissas and a shared 5-bit exponent, as OpenGL's RGB9_E5 has.
func pack(c geom.Vec3) uint32 {
	const bias, bits = 15, 9
	// Rounding up must not carry into a tenth bit.
	largest := max(c.X, c.Y, c.Z) * (1 + 1.0/(1<<bits))
	exponent := max(int(math.Float32bits(largest)>>23&0xff)-126, -bias)
	scale := math.Float32frombits(uint32(127+bits-exponent) << 23)
	return uint32(c.X*scale+0.5) | uint32(c.Y*scale+0.5)<<bits | uint32(c.Z*scale+0.5)<<(2*bits) | uint32(exponent+bias)<<(3*bits)
}

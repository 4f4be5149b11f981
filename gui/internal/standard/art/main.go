// Command art draws the default skin's picture, and writes it with its imageset into a folder.
//
// Every shape is white, so that looks give it its colour.
package main

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"log"
	"math"
	"os"
	"path/filepath"
)

const (
	density = 2   // texels to a pixel of the interface
	width   = 256 // of the picture, in texels
	gap     = 2   // texels between shapes

	pictureFile  = "carina.png"
	imagesetFile = "carina.imageset"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: art FOLDER")
	}
	picture, imageset := draw(shapes())
	var encoded bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&encoded, picture); err != nil {
		log.Fatal(err)
	}
	for name, data := range map[string][]byte{pictureFile: encoded.Bytes(), imagesetFile: imageset} {
		if err := os.WriteFile(filepath.Join(os.Args[1], name), data, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

// draw puts the shapes in rows, and returns the picture and its imageset.
func draw(shapes []shape) (*image.NRGBA, []byte) {
	places, at, bottom := make([]image.Rectangle, len(shapes)), image.Pt(gap, gap), 0
	for i, s := range shapes {
		size := image.Pt(s.width, s.height).Mul(density)
		if at.X+size.X+gap > width {
			at = image.Pt(gap, bottom)
		}
		places[i] = image.Rectangle{Min: at, Max: at.Add(size)}
		at.X, bottom = at.X+size.X+gap, max(bottom, at.Y+size.Y+gap)
	}
	picture := image.NewNRGBA(image.Rect(0, 0, width, bottom))
	var set bytes.Buffer
	fmt.Fprintf(&set, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!-- White shapes, which looks colour. A frame's nine parts end in Nw, N, Ne, W, C, E, Sw, S and Se. -->\n")
	fmt.Fprintf(&set, "<Imageset version=\"2\" name=\"Carina\" imagefile=%q density=\"%d\">\n", pictureFile, density)
	for i, s := range shapes {
		s.paint(picture, places[i])
		for name, r := range s.images(places[i]) {
			fmt.Fprintf(&set, "  <Image name=%q xPos=\"%d\" yPos=\"%d\" width=\"%d\" height=\"%d\"/>\n", name, r.Min.X, r.Min.Y, r.Dx(), r.Dy())
		}
	}
	set.WriteString("</Imageset>\n")
	return picture, set.Bytes()
}

// paint draws the shape into its place.
func (s shape) paint(picture *image.NRGBA, place image.Rectangle) {
	for y := range place.Dy() {
		for x := range place.Dx() {
			p := point{(float64(x)+0.5)/density - float64(s.width)/2, (float64(y)+0.5)/density - float64(s.height)/2}
			picture.SetNRGBA(place.Min.X+x, place.Min.Y+y, color.NRGBA{0xff, 0xff, 0xff, uint8(math.Round(0xff * s.ink(p)))})
		}
	}
}

// images yields the shape's whole place, or else the nine parts of a frame.
func (s shape) images(place image.Rectangle) func(yield func(string, image.Rectangle) bool) {
	return func(yield func(string, image.Rectangle) bool) {
		if s.corner == 0 {
			yield(s.name, place)
			return
		}
		corner := s.corner * density
		xs := [...]int{place.Min.X, place.Min.X + corner, place.Max.X - corner, place.Max.X}
		ys := [...]int{place.Min.Y, place.Min.Y + corner, place.Max.Y - corner, place.Max.Y}
		for i, part := range [...]string{"Nw", "N", "Ne", "W", "C", "E", "Sw", "S", "Se"} {
			if !yield(s.name+part, image.Rect(xs[i%3], ys[i/3], xs[i%3+1], ys[i/3+1])) {
				return
			}
		}
	}
}

package picture

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"io"
)

// codec is a format that one of Go's image packages decodes.
type codec struct {
	name   string
	config func(io.Reader) (image.Config, error)
	pixels func(io.Reader) (image.Image, error)
}

func (c codec) examine(data []byte) (header, error) {
	config, err := c.config(bytes.NewReader(data))
	if err != nil {
		return header{}, damaged(c.name, err)
	}
	if err := checkSize(config.Width, config.Height); err != nil {
		return header{}, err
	}
	return header{image.Pt(config.Width, config.Height), func() (*image.NRGBA, error) {
		decoded, err := c.pixels(bytes.NewReader(data))
		if err != nil {
			return nil, damaged(c.name, err)
		}
		return toNRGBA(decoded), nil
	}}, nil
}

func examineJPEG(data []byte) (header, error) {
	h, err := codec{"JPEG", jpeg.DecodeConfig, jpeg.Decode}.examine(data)
	// Every 8x8 block takes at least one bit.
	if blocks := (h.size.X / 8) * (h.size.Y / 8); blocks/8 > len(data) {
		return header{}, damaged("JPEG", io.ErrUnexpectedEOF)
	}
	// A progressive file is decoded to a byte and a 32-bit coefficient for each sample.
	if 5*progressiveSamples(data)*float64(h.size.X)*float64(h.size.Y) > maxBytes {
		return header{}, fmt.Errorf("the %dx%d image decodes to more than the limit of 1 GiB: save it as a JPEG that is not progressive", h.size.X, h.size.Y)
	}
	return h, err
}

// progressiveSamples returns how many samples a pixel of a progressive JPEG has
// on average, and 0 for other files.
func progressiveSamples(data []byte) float64 {
	const progressiveFrame, scan, firstFactors = 0xc2, 0xda, 11
	for data = data[2:]; len(data) >= 4 && (data[0] != 0xff || data[1] != scan); {
		if marker := data[1]; data[0] != 0xff || marker == 0xff || marker == 0 || marker&0xf8 == 0xd0 {
			data = data[1:] // the decoder passes over padding and stray bytes too
			continue
		}
		end := min(2+int(binary.BigEndian.Uint16(data[2:])), len(data))
		if data[1] == progressiveFrame {
			sum, most := 0, 1
			for i := firstFactors; i < end; i += 3 {
				factor := int(data[i]>>4) * int(data[i]&15)
				sum, most = sum+factor, max(most, factor)
			}
			return float64(sum) / float64(most)
		}
		data = data[end:]
	}
	return 0
}

func examinePNG(data []byte) (header, error) {
	h, err := codec{"PNG", png.DecodeConfig, png.Decode}.examine(data)
	if err == nil {
		err = checkPNG(data, h.size.X, h.size.Y)
	}
	if err != nil {
		return header{}, err
	}
	return h, nil
}

// checkPNG refuses what the decoder would only notice after allocating the
// whole image. The header has been validated, so its fields are present.
func checkPNG(data []byte, w, h int) error {
	const (
		depthOffset  = 24
		deflateRatio = 1032 // the most that deflate can expand
	)
	depth := int64(data[depthOffset])
	pixels := int64(w) * int64(h)
	if depth == 16 && pixels*8 > maxBytes {
		return fmt.Errorf("the %dx%d image decodes to more than the limit of 1 GiB: save it with 8 bits a channel", w, h)
	}
	if pixels*depth/8 > int64(len(data))*deflateRatio {
		return errors.New("damaged PNG image: the file is cut short")
	}
	return nil
}

func toNRGBA(src image.Image) *image.NRGBA {
	bounds := image.Rect(0, 0, src.Bounds().Dx(), src.Bounds().Dy())
	switch src := src.(type) {
	case *image.NRGBA:
		return src
	case *image.RGBA:
		// The decoders use this type only for opaque images, where
		// premultiplied and straight alpha are the same bytes.
		if src.Stride == 4*bounds.Dx() {
			return (*image.NRGBA)(src)
		}
	case *image.YCbCr, *image.Gray, *image.CMYK:
		// Opaque too, and package draw has fast paths to RGBA only.
		dst := image.NewRGBA(bounds)
		draw.Draw(dst, bounds, src, src.Bounds().Min, draw.Src)
		return (*image.NRGBA)(dst)
	case *image.NRGBA64:
		// Going through premultiplied colour would blacken clear pixels,
		// whose colour still shows once a texture is filtered.
		dst := image.NewNRGBA(bounds)
		for i := range dst.Pix {
			dst.Pix[i] = src.Pix[2*i]
		}
		return dst
	case *image.Paletted:
		return expand(src)
	}
	dst := image.NewNRGBA(bounds)
	draw.Draw(dst, bounds, src, src.Bounds().Min, draw.Src)
	return dst
}

// expand looks up each pixel in the palette, keeping the colour of clear ones.
func expand(src *image.Paletted) *image.NRGBA {
	palette := image.NewNRGBA(image.Rect(0, 0, 256, 1))
	for i, c := range src.Palette {
		palette.Set(i, 0, c)
	}
	dst := image.NewNRGBA(src.Rect)
	for i, index := range src.Pix {
		copy(dst.Pix[4*i:4*i+4], palette.Pix[4*int(index):])
	}
	return dst
}

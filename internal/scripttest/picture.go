package scripttest

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
)

// Leeway says how far a picture may be from its golden one, since drivers round
// differently.
type Leeway struct {
	Tolerance float64 `min:"0" max:"1"` // of a channel, before its pixel counts as different
	Share     float64 `min:"0" max:"1"` // of the pixels that may be different
}

var pictureName = regexp.MustCompile(`^[\pL\d_-]+$`)

// CheckPicture compares a picture with screenshots/NAME.png in a folder. If they
// differ, it writes the picture and the difference beside that file; with update
// it replaces the file instead, and returns its path.
func CheckPicture(got *image.RGBA, dir, name string, leeway Leeway, update bool) (written string, err error) {
	if !pictureName.MatchString(name) {
		return "", fmt.Errorf("%q cannot name a screenshot: use letters, digits, dashes and underscores", name)
	}
	stem := filepath.Join(dir, "screenshots", name)
	golden, gotFile, diffFile := stem+".png", stem+".got.png", stem+".diff.png"
	_, _ = os.Remove(gotFile), os.Remove(diffFile) // an earlier failure's

	var diff image.Image
	want, err := readPicture(golden, got.Rect.Size())
	if err == nil {
		var count int
		diff, count = compare(got, want, leeway.Tolerance)
		if all := got.Rect.Dx() * got.Rect.Dy(); float64(count) > leeway.Share*float64(all) {
			err = fmt.Errorf("%d of %d pixels differ from %s, and at most %d may; they are red in %s",
				count, all, golden, int(leeway.Share*float64(all)), diffFile)
		}
	}
	switch {
	case err == nil:
		return "", nil
	case update:
		return golden, writePicture(golden, got)
	}
	err = fmt.Errorf("%w\n\tthis run drew %s; if that is right, run again with --update", err, gotFile)
	if err = errors.Join(err, writePicture(gotFile, got)); diff != nil {
		err = errors.Join(err, writePicture(diffFile, diff))
	}
	return "", err
}

func readPicture(file string, size image.Point) (image.Image, error) {
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no %s yet", file)
	} else if err != nil {
		return nil, err
	}
	header, err := png.DecodeConfig(bytes.NewReader(data))
	if err == nil && image.Pt(header.Width, header.Height) != size {
		return nil, fmt.Errorf("%s is %dx%d, and the picture is %dx%d", file, header.Width, header.Height, size.X, size.Y)
	}
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return picture, nil
}

// compare counts the pixels that differ, and shows them in red on a pale copy.
func compare(got *image.RGBA, want image.Image, tolerance float64) (diff *image.RGBA, count int) {
	diff = image.NewRGBA(want.Bounds())
	apart := func(a, b uint8) float64 { return float64(max(a, b)-min(a, b)) / 255 }
	for y := range got.Rect.Dy() {
		for x := range got.Rect.Dx() {
			a, b := got.RGBAAt(got.Rect.Min.X+x, got.Rect.Min.Y+y), color.RGBAModel.Convert(want.At(x, y)).(color.RGBA)
			if max(apart(a.R, b.R), apart(a.G, b.G), apart(a.B, b.B)) > tolerance {
				diff.SetRGBA(x, y, color.RGBA{R: 255, A: 255})
				count++
			} else {
				pale := 191 + color.GrayModel.Convert(b).(color.Gray).Y/4
				diff.SetRGBA(x, y, color.RGBA{pale, pale, pale, 255})
			}
		}
	}
	return diff, count
}

func writePicture(file string, picture image.Image) error {
	var data bytes.Buffer
	encoder := png.Encoder{CompressionLevel: png.BestCompression}
	if err := errors.Join(encoder.Encode(&data, picture), os.MkdirAll(filepath.Dir(file), 0o777)); err != nil {
		return err
	}
	return os.WriteFile(file, data.Bytes(), 0o666)
}

// Package obj turns Wavefront OBJ files and their MTL libraries into the structs
// of package gltf, with the guarantees that it gives.
package obj

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/internal/format/gltf"
)

// corner holds indices from 0, and none for what a face leaves out.
type corner struct{ position, uv, normal int32 }

const none = -1

// element is a face, a line or some points.
type element struct {
	first, count int32 // among the corners
	line         int32
	smooth       int32 // its smoothing group, or 0
}

// bucket is the elements that become one primitive.
type bucket struct {
	bucketKey
	elements []element
}

type bucketKey struct {
	node     int
	material string
	mode     gltf.Mode
}

type nodeKey struct {
	parent int
	name   string
}

type decoder struct {
	read     gltf.ReadFile
	room     int64 // bytes that may still be spent
	steps    int64 // of cutting polygons that may still be taken
	file     gltf.File
	warnings []error
	warned   map[string]bool

	positions, normals [][3]float32
	uvs                [][2]float32
	colors             [][3]float32 // as far as the last vertex that has one
	corners            []corner
	buckets            []bucket
	bucketOf           map[bucketKey]int
	nodeOf             map[nodeKey]int

	// What the statements so far have set.
	object, group, material string
	smooth                  int32
	smoothGroups            map[string]int32

	library
}

// Decode reads an OBJ file, and with read, which may be nil, its libraries and
// their pictures. Errors and warnings name their line; the caller adds the name
// of the OBJ file. A fault in a library is a warning.
func Decode(data []byte, read gltf.ReadFile) (file *gltf.File, warnings []error, err error) {
	return decode(data, read, gltf.MaxBytes)
}

func decode(data []byte, read gltf.ReadFile, room int64) (*gltf.File, []error, error) {
	d := &decoder{
		read: read, room: room, steps: room / 2, warned: map[string]bool{},
		bucketOf: map[bucketKey]int{}, nodeOf: map[nodeKey]int{}, smoothGroups: map[string]int32{}, library: newLibrary(),
	}
	if bytes.HasPrefix(data, []byte("version https://git-lfs")) {
		return nil, nil, errors.New("the file is a Git LFS pointer and not the model: run git lfs pull")
	}
	if err := d.charge(int64(len(data))); err != nil {
		return nil, nil, err
	}
	for s := range statements(data) {
		if err := d.obey(s); err != nil {
			return nil, nil, fmt.Errorf("line %d: %w", s.line, err)
		}
	}
	if len(d.positions) == 0 {
		return nil, nil, errors.New(`not an OBJ model: no line starts with "v"`)
	}
	if err := d.buildMeshes(); err != nil {
		return nil, nil, err
	}
	file := d.file // a copy, so that the result does not keep the decoder alive
	return &file, d.warnings, nil
}

var errTooLarge = errors.New("the model decodes to more than the limit of 1 GiB")

// charge comes before each allocation whose size the file decides.
func (d *decoder) charge(bytes int64) error {
	if d.room -= bytes; d.room < 0 {
		return errTooLarge
	}
	return nil
}

// warn notes the first fault about each subject, and only so many in all.
func (d *decoder) warn(subject, format string, args ...any) {
	const most = 16
	if len(d.warnings) < most && !d.warned[subject] {
		d.warned[subject], d.warnings = true, append(d.warnings, fmt.Errorf(format, args...))
	}
}

func (d *decoder) obey(s statement) error {
	const statementCost = 64
	if err := d.charge(statementCost); err != nil {
		return err
	}
	var v [7]float32
	switch s.keyword {
	case "v":
		return d.vertex(s)
	case "vn":
		_, err := s.numbers(v[:3], 3, true)
		d.normals = append(d.normals, [3]float32(v[:]))
		return err
	case "vt":
		_, err := s.numbers(v[:3], 1, true)
		d.uvs = append(d.uvs, [2]float32{v[0], 1 - v[1]}) // OBJ counts from the bottom
		return err
	case "f", "fo":
		return d.element(s, gltf.Triangles, 3)
	case "l":
		return d.element(s, gltf.Lines, 2)
	case "p":
		return d.element(s, gltf.Points, 1)
	case "o":
		d.object, d.group = s.rest, ""
	case "g":
		if d.group = s.rest; s.rest == "default" || s.rest == "(null)" {
			d.group = ""
		}
	case "s":
		d.smoothing(strings.ToLower(s.values()))
	case "usemtl":
		d.use(s)
	case "mtllib":
		return d.openLibraries(s)
	case "curv", "curv2", "surf":
		d.warn("curves", "line %d: curves and surfaces are not drawn: export them as polygons", s.line)
	case "vp", "cstype", "deg", "bmat", "step", "parm", "trim", "hole", "scrv", "sp", "end", "con", "mg",
		"bevel", "c_interp", "d_interp", "lod", "maplib", "usemap", "shadow_obj", "trace_obj", "ctech", "stech":
	default:
		d.warn("statement "+s.keyword, "line %d: %.32q is no OBJ statement, and is ignored", s.line, s.keyword)
	}
	return nil
}

func (d *decoder) vertex(s statement) error {
	var v [7]float32
	n, err := s.numbers(v[:], 3, false)
	if err != nil {
		return err
	}
	if n >= 6 {
		for len(d.colors) < len(d.positions) {
			d.colors = append(d.colors, [3]float32{none, none, none})
		}
		d.colors = append(d.colors, [3]float32{max(v[3], 0), max(v[4], 0), max(v[5], 0)})
	}
	d.positions = append(d.positions, [3]float32(v[:]))
	return nil
}

func (d *decoder) smoothing(group string) {
	if group == "off" || group == "0" || group == "" {
		d.smooth = 0
		return
	}
	if d.smoothGroups[group] == 0 {
		d.smoothGroups[group] = int32(len(d.smoothGroups)) + 1
	}
	d.smooth = d.smoothGroups[group]
}

func (d *decoder) element(s statement, mode gltf.Mode, least int32) error {
	e := element{first: int32(len(d.corners)), line: int32(s.line), smooth: d.smooth}
	for word := range strings.FieldsSeq(s.values()) {
		const cornerCost = 48 // with its indices
		c, err := d.corner(word)
		if err == nil {
			err = d.charge(cornerCost)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", s.keyword, err)
		}
		d.corners, e.count = append(d.corners, c), e.count+1
	}
	if e.count < least {
		return fmt.Errorf("%s needs at least %d vertices, and has %d", s.keyword, least, e.count)
	}
	key := bucketKey{d.node(), d.material, mode}
	i, ok := d.bucketOf[key]
	if !ok {
		const bucketCost = 1024 // with its node and mesh
		if err := d.charge(bucketCost); err != nil {
			return err
		}
		i, d.bucketOf[key] = len(d.buckets), len(d.buckets)
		d.buckets = append(d.buckets, bucket{bucketKey: key})
	}
	d.buckets[i].elements = append(d.buckets[i].elements, e)
	return nil
}

// corner reads "1", "1/2", "1//3" or "1/2/3". An index that counts from the
// start may name what comes later, so buildMeshes checks those.
func (d *decoder) corner(word string) (corner, error) {
	indices, counts, rest := [...]int32{none, none, none}, [...]int{len(d.positions), len(d.uvs), len(d.normals)}, word
	for i := range indices {
		var text string
		if text, rest, _ = strings.Cut(rest, "/"); text == "" && i > 0 {
			continue
		}
		n, err := strconv.ParseInt(text, 10, 32)
		switch {
		case err != nil || i == 2 && rest != "":
			return corner{}, fmt.Errorf("%.32q is not a vertex such as 1, 1/2, 1//3 or 1/2/3", word)
		case n == 0 && i == 0:
			return corner{}, errors.New("there is no vertex 0: they are numbered from 1")
		case n < -int64(counts[i]):
			return corner{}, fmt.Errorf("%d counts back past the first %s: there are %d so far", n, indexNames()[i], counts[i])
		case n < 0:
			indices[i] = int32(counts[i]) + int32(n)
		default:
			indices[i] = int32(n) - 1 // some exporters write 0 for none
		}
	}
	return corner{indices[0], indices[1], indices[2]}, nil
}

func indexNames() [3]string { return [...]string{"vertex", "texture coordinate", "normal"} }

// node returns the node of the present group, within that of the present object.
func (d *decoder) node() int {
	node := gltf.None
	for i, name := range slices.Compact([]string{d.object, d.group}) {
		if name == "" && (i > 0 || d.group != "") {
			continue
		}
		key := nodeKey{node, name}
		if _, ok := d.nodeOf[key]; !ok {
			d.nodeOf[key] = len(d.file.Nodes)
			d.file.Nodes = append(d.file.Nodes, gltf.Node{
				Name: name, Parent: node, InScene: true, Rotation: [4]float32{3: 1}, Scale: [3]float32{1, 1, 1}, Mesh: gltf.None, Skin: gltf.None,
			})
		}
		node = d.nodeOf[key]
	}
	return node
}

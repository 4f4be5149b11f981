package obj

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/internal/format/gltf"
)

// library is what the MTL files say, and which of it the model has used.
type library struct {
	opened   map[string]error
	lacking  bool // a library could not be read, which explains unknown materials
	defined  map[string]*definition
	firstUse map[string]int // by material: the line
	indices  map[string]int // by material: its place in the file
	images   map[string]int // by reference, or by recipe
}

func newLibrary() library {
	return library{
		opened: map[string]error{}, defined: map[string]*definition{},
		firstUse: map[string]int{}, indices: map[string]int{}, images: map[string]int{},
	}
}

// definition is a material as its library has it.
type definition struct {
	values map[string][3]float32 // by statement, in lower case
	maps   map[string]*mapping
}

// mapping is a statement that names a picture.
type mapping struct {
	library, name string
	line          int
	offset, scale [3]float32
	strength      float32
	clamp         bool
}

func (d *decoder) use(s statement) {
	if d.material = s.rest; s.rest == "(null)" || s.rest == "None" && d.defined[s.rest] == nil {
		d.material = "" // Blender's ways of saying that there is none
	}
	if d.firstUse[d.material] == 0 {
		d.firstUse[d.material] = s.line
	}
}

// fetch reads a file that another refers to. Exporters write paths of the
// artist's machine, so the last resort is the bare name in the same folder.
func (d *decoder) fetch(folder, reference string) (name string, data []byte, err error) {
	const attemptCost = 1 << 16 // time, and what the reader keeps of each name
	if err := d.charge(attemptCost); err != nil {
		return "", nil, err
	}
	reference = strings.ReplaceAll(strings.Trim(reference, `"`), `\`, "/")
	bare := path.Join(folder, path.Base(reference))
	if name = path.Join(folder, reference); path.IsAbs(reference) || strings.Contains(reference, ":") {
		name = bare
	}
	if d.read == nil {
		return name, nil, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	}
	if data, err = d.read(name); err != nil && name != bare {
		if beside, again := d.read(bare); again == nil {
			name, data, err = bare, beside, nil
		}
	}
	if err != nil {
		return name, nil, err
	}
	return name, data, d.charge(int64(len(data)))
}

// openLibraries takes the statement for one name with spaces, or else for several.
func (d *decoder) openLibraries(s statement) error {
	err := d.openLibrary(s.rest)
	if err != nil && strings.Contains(strings.ToLower(s.rest), ".mtl ") {
		err = nil
		for name := range strings.FieldsSeq(s.values()) {
			if failed := d.openLibrary(name); failed != nil {
				err = failed
			}
			if d.room < 0 {
				break
			}
		}
	}
	if d.room < 0 {
		return errTooLarge
	}
	if err != nil {
		d.lacking = true
		d.warn("library "+s.rest, "line %d: the materials of a library that cannot be read are plain: %w", s.line, err)
	}
	return nil
}

func (d *decoder) openLibrary(reference string) error {
	if err, done := d.opened[reference]; done {
		return err
	}
	name, data, err := d.fetch(".", reference)
	if d.opened[reference] = err; err != nil {
		return err
	}
	var current *definition
	for s := range statements(data) {
		const statementCost = 256
		if err := d.charge(statementCost); err != nil {
			return err
		}
		if strings.EqualFold(s.keyword, "newmtl") {
			current = &definition{map[string][3]float32{}, map[string]*mapping{}}
			d.defined[s.rest] = current
		} else if err := current.set(name, s); err != nil {
			d.warn(name+" "+s.keyword, "%s: line %d: %w", name, s.line, err)
		}
	}
	return nil
}

// set passes over statements that it has no use for: every exporter has its own.
func (m *definition) set(library string, s statement) error {
	if m == nil {
		return fmt.Errorf("%.32q comes before any newmtl", s.keyword)
	}
	switch key := strings.ToLower(s.keyword); key {
	case "kd", "ks", "ke", "ns", "ni", "d", "tr", "pr", "pm":
		var v [3]float32
		s.rest = strings.TrimPrefix(s.rest, "-halo")
		n, err := s.numbers(v[:], 1, false)
		if err != nil {
			return err
		}
		if n < 3 {
			v[1], v[2] = v[0], v[0]
		}
		m.values[key] = [3]float32{max(v[0], 0), max(v[1], 0), max(v[2], 0)}
	case "map_kd", "map_ke", "map_d", "map_pr", "map_pm", "map_ns", "map_refl", "map_bump", "bump", "norm", "map_kn":
		t, err := parseMapping(s.rest)
		if err != nil {
			return fmt.Errorf("%s: %w", s.keyword, err)
		}
		t.library, t.line, m.maps[key] = library, s.line, t
	}
	return nil
}

// parseMapping reads options, and then a name that may have spaces.
func parseMapping(text string) (*mapping, error) {
	t := &mapping{scale: [3]float32{1, 1, 1}, strength: 1}
	for {
		option, rest := firstWord(text)
		var v [3]float32
		switch option {
		case "-o":
			text = leadingNumbers(t.offset[:], rest)
		case "-s":
			text = leadingNumbers(t.scale[:], rest)
		case "-bm":
			text = leadingNumbers(v[:1], rest)
			t.strength = v[0]
		case "-t", "-mm", "-boost", "-texres":
			text = leadingNumbers(v[:], rest)
		case "-clamp", "-blendu", "-blendv", "-cc", "-imfchan", "-type", "-colorspace":
			var value string
			value, text = firstWord(rest)
			t.clamp = t.clamp || option == "-clamp" && value == "on"
		case "":
			return nil, errors.New("the picture's name is missing")
		default:
			t.name = text
			return t, nil
		}
	}
}

func leadingNumbers(out []float32, text string) string {
	for i := range out {
		word, rest := firstWord(text)
		v, err := strconv.ParseFloat(word, 32)
		if err != nil || rest == "" || !(math.Abs(v) < 1e18) {
			break
		}
		out[i], text = float32(v), rest
	}
	return text
}

// materialIndex converts a material when it is first used.
func (d *decoder) materialIndex(name string) (int, error) {
	if i, ok := d.indices[name]; ok {
		return i, nil
	}
	m := gltf.DefaultMaterial()
	m.Name, m.Metallic, m.Roughness = name, 0, 0.7
	if def := d.defined[name]; def != nil {
		def.convert(&m)
		d.convertMaps(def, &m)
	} else {
		if len(d.colors) == 0 {
			m.BaseColor = [4]float32{0.8, 0.8, 0.8, 1}
		}
		if name != "" && !d.lacking {
			d.warn("material "+name, "line %d: no library has the material %.64q, so it is plain", d.firstUse[name], name)
		}
	}
	d.indices[name], d.file.Materials = len(d.file.Materials), append(d.file.Materials, m)
	return d.indices[name], d.charge(0)
}

// convert undoes what Blender does to its own metallic-roughness values.
func (m *definition) convert(out *gltf.Material) {
	if kd, ok := m.values["kd"]; ok {
		out.BaseColor = [4]float32{min(kd[0], 1), min(kd[1], 1), min(kd[2], 1), 1}
	}
	if ns, ok := m.values["ns"]; ok {
		out.Roughness = 1 - float32(math.Sqrt(float64(min(ns[0]/1000, 1))))
	}
	if ks, ok := m.values["ks"]; ok && ks == [3]float32{} {
		out.Roughness = 1
	}
	if pr, ok := m.values["pr"]; ok {
		out.Roughness = min(pr[0], 1)
	}
	if ni := m.values["ni"][0]; ni > 1 { // exporters write 1 for "unknown"
		out.IOR = ni
	}
	out.Metallic, out.Emissive = min(m.values["pm"][0], 1), m.values["ke"]
	// Before Pm, a metal was black with a bright highlight. Blender gives any surface a Ks of 0.5.
	_, stated := m.values["pm"]
	if ks := m.values["ks"]; !stated && m.maps["map_kd"] == nil && slices.Max(out.BaseColor[:3]) <= 0.01 && slices.Max(ks[:]) > 0.5 {
		out.BaseColor, out.Metallic = [4]float32{min(ks[0], 1), min(ks[1], 1), min(ks[2], 1), 1}, 1
	}
	if d, ok := m.values["d"]; ok {
		out.BaseColor[3] = min(d[0], 1)
	} else if tr := m.values["tr"][0]; tr < 1 { // some write 1 and mean opaque
		out.BaseColor[3] = 1 - tr
	}
	if out.BaseColor[3] < 1 {
		out.AlphaMode = gltf.Blend
	}
}

package gltf

import (
	"errors"
	"fmt"
	"math"
	"strings"
)

// ReadFile returns the bytes of a file that a model refers to. The name is
// relative to the model's folder, with its percent escapes undone.
type ReadFile func(name string) ([]byte, error)

// Decode reads a .gltf or .glb file, which it tells apart by content. It gets
// external buffers and images from read, which may be nil if there are none.
//
// An error in the JSON names its line and column, and any other error the JSON
// path of the value at fault. The caller adds the file's name.
func Decode(data []byte, read ReadFile) (*File, error) {
	return decode(data, read, MaxBytes)
}

// decoder is the state of one call of Decode.
type decoder struct {
	doc  document
	bin  []byte // a GLB's binary chunk
	read ReadFile
	room int64 // bytes that may still be spent

	buffers [][]byte    // by buffer, once loaded
	floats  [][]float32 // by accessor, once decoded
	uses    []meshUse   // by mesh
	cameras []Camera
	lights  []Light
	file    File
}

func decode(data []byte, read ReadFile, room int64) (*File, error) {
	if int64(len(data)) > room {
		return nil, errors.New("the file is larger than the limit of 1 GiB")
	}
	text, bin, err := split(data)
	if err != nil {
		return nil, err
	}
	d := &decoder{bin: bin, read: read, room: room}
	if err := d.parse(text); err != nil {
		return nil, err
	}
	d.buffers = make([][]byte, len(d.doc.Buffers))
	d.floats = make([][]float32, len(d.doc.Accessors))
	for _, step := range []func() error{
		d.checkVersion, d.checkExtensions,
		d.materials, d.meshes, d.skins, d.fixtures, d.nodes, d.tree, d.scene, d.animations,
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	d.file.Generator = d.doc.Asset.Generator
	file := d.file // a copy, so that the result does not keep the decoder alive
	return &file, nil
}

func (d *decoder) checkVersion() error {
	asset := d.doc.Asset
	switch {
	case asset.Version == "":
		return errors.New("asset.version: missing, so this is not a glTF file")
	case asset.Version != "2" && !strings.HasPrefix(asset.Version, "2."):
		return fmt.Errorf("asset.version: glTF %s is not supported: export it as glTF 2.0", asset.Version)
	case asset.MinVersion != "" && asset.MinVersion != "2.0":
		return fmt.Errorf("asset.minVersion: glTF %s is not supported: export it as glTF 2.0", asset.MinVersion)
	}
	return nil
}

func (d *decoder) checkExtensions() error {
	for _, name := range d.doc.ExtensionsRequired {
		advice := "export the model without it"
		switch name {
		case "KHR_materials_unlit", "KHR_materials_emissive_strength", "KHR_texture_transform", "KHR_mesh_quantization",
			"KHR_materials_transmission", "KHR_materials_ior", "KHR_materials_volume", "KHR_materials_pbrSpecularGlossiness", "KHR_lights_punctual":
			continue
		case "KHR_draco_mesh_compression":
			advice = "export without Draco compression (in Blender, untick Data > Compression)"
		case "EXT_meshopt_compression", "KHR_meshopt_compression":
			advice = "export without meshopt compression (with gltfpack, leave out -c and -cc)"
		case "KHR_texture_basisu", "EXT_texture_webp", "EXT_texture_avif":
			advice = "export with PNG or JPEG textures"
		case "EXT_mesh_gpu_instancing":
			advice = "export without GPU instances (in Blender, untick Data > Scene Graph > GPU Instances)"
		case "KHR_animation_pointer":
			advice = "export without animation pointers (in Blender, untick Animation > Animation Pointer)"
		}
		return fmt.Errorf("extensionsRequired: %s is not supported: %s", name, advice)
	}
	return nil
}

// charge spends n bytes of the limit. It comes before each allocation whose
// size the file decides, and before each pass over data that the file can ask
// for again and again, so it bounds time as well as memory.
func (d *decoder) charge(n int64) error {
	if n > d.room {
		return errors.New("the model decodes to more than the limit of 1 GiB")
	}
	d.room -= n
	return nil
}

// each decodes a list of objects, and puts the JSON path before an error. The
// errors of decode start with the name of a field.
func each[J, T any](list string, items []J, decode func(*J) (T, error)) ([]T, error) {
	if len(items) == 0 {
		return nil, nil
	}
	out := make([]T, len(items))
	for i := range items {
		var err error
		if out[i], err = decode(&items[i]); err != nil {
			return nil, fmt.Errorf("%s[%d].%w", list, i, err)
		}
	}
	return out, nil
}

// index checks a required reference to one of n objects.
func index(field string, ref *float64, n int) (int, error) {
	if ref == nil {
		return None, fmt.Errorf("%s: missing", field)
	}
	if v := *ref; v < 0 || v >= float64(n) || v != math.Trunc(v) {
		return None, fmt.Errorf("%s: there is no number %v; the file has %d, numbered from 0", field, v, n)
	}
	return int(*ref), nil
}

// optionalIndex is index for a reference that may be left out, giving None.
func optionalIndex(field string, ref *float64, n int) (int, error) {
	if ref == nil {
		return None, nil
	}
	return index(field, ref, n)
}

// size checks a count, length or offset.
func size(field string, v float64) (int64, error) {
	if v < 0 || v != math.Trunc(v) {
		return 0, fmt.Errorf("%s: %v is not a whole number from 0 up", field, v)
	}
	if v > MaxBytes {
		return 0, fmt.Errorf("%s: %.0f is past the limit of 1 GiB", field, v)
	}
	return int64(v), nil
}

// vector copies an optional array of numbers over its default.
func vector(field string, dst, src []float32) error {
	if src != nil && len(src) != len(dst) {
		return fmt.Errorf("%s: has %d numbers, and needs %d", field, len(src), len(dst))
	}
	copy(dst, src)
	return nil
}

// or returns an optional value, or its default.
func or[T any](v *T, otherwise T) T {
	if v == nil {
		return otherwise
	}
	return *v
}

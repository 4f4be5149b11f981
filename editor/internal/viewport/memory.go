package viewport

import (
	"encoding/json"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
)

const memoryFile asset.ID = "user:editor/viewport.json"

// settings are the user's choices for a game.
type settings struct {
	Grid  bool `json:"grid"`
	Icons bool `json:"icons"`
	Local bool `json:"local"`
	Snap  bool `json:"snap"`

	Metres  float32 `json:"metres"`
	Texels  float32 `json:"texels"`
	Degrees float32 `json:"degrees"`
	Factor  float32 `json:"factor"`
	// Speed is how many times the camera's distance it flies in a second.
	Speed float32 `json:"speed"`
}

func defaultSettings() settings {
	return settings{Grid: true, Icons: true, Metres: 0.5, Texels: 8, Degrees: 15, Factor: 0.1, Speed: 0.6}
}

// kept is what lasts between runs.
type kept struct {
	settings
	Cameras map[asset.ID]camera `json:"cameras"` // by scene
}

type memory struct {
	kept
	file    asset.ID   // the scene that the camera is of
	root    ecs.Entity // and its root
	unsaved bool
	still   float32 // seconds since anything changed
}

// recall reads the file. A missing or damaged one only loses the views.
func (v *viewport) recall() {
	m := &v.memory
	m.settings = defaultSettings()
	data, err := v.App.Assets.Read(memoryFile)
	if err != nil || json.Unmarshal(data, &m.kept) != nil || min(m.Metres, m.Texels, m.Degrees, m.Factor, m.Speed) < leastStep {
		m.kept = kept{settings: defaultSettings()}
	}
	if m.Cameras == nil {
		m.Cameras = map[asset.ID]camera{}
	}
	v.settings = m.settings
}

func (v *viewport) remember() {
	if m := &v.memory; m.unsaved {
		m.unsaved = false
		data, err := json.MarshalIndent(m.kept, "", "  ")
		if err == nil {
			err = v.App.Assets.Write(memoryFile, append(data, '\n'))
		}
		if err != nil {
			v.App.Log.Warn("the editor's view is not kept: " + err.Error())
		}
	}
}

// followScene gives each scene its own camera, and saves once that has come to rest.
func (v *viewport) followScene(seconds float32) {
	m, file, root := &v.memory, v.SceneDocument().File(), v.Root()
	if v.view.Size.X == 0 {
		return
	}
	// A scene that only gets another name keeps its view.
	if opened := m.root.IsZero() || file != m.file && (root != m.root || m.Cameras[file].Distance > 0); opened {
		if c := m.Cameras[file]; file != "" && c.valid() {
			v.camera = c
		} else {
			v.setFlat(v.draws(v.objects.sources.Flat) && !v.draws(v.objects.sources.List))
		}
		v.view = v.camera.view(v.view.Size)
	}
	if m.file, m.still = file, m.still+seconds; !root.IsZero() {
		m.root = root
	}
	if v.settings != m.settings || v.camera != m.Cameras[file] {
		m.settings, m.Cameras[file], m.unsaved, m.still = v.settings, v.camera, true, 0
	} else if m.still > 2 {
		v.remember()
	}
}

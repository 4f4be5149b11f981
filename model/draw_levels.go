package model

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/rig"
)

const (
	// secondLevel is the share of the view's height below which a thing shows
	// its second level of detail. Each further level halves it.
	secondLevel = 0.25
	// fileLevels is the most files that are levels of one model.
	fileLevels = 8
)

// level is a coarser file that stands in for a model.
type level struct {
	file  *variant
	clips map[*rig.Clip]*rig.Clip // its own, by the finest file's of the same name
	alike bool                    // it has the same joints as the finest
	first uint32                  // the parts of all finer files
}

// levelsOf finds the files that follow one named X_LOD0.
func (l *loader) levelsOf(e ecs.Entity, m Model, finest *variant) (levels []level) {
	extension := path.Ext(string(m.Source))
	stem := strings.TrimSuffix(string(m.Source), extension)
	if !strings.HasSuffix(strings.ToUpper(stem), "_LOD0") || m.Part != 0 {
		return nil
	}
	parts := len(finest.Parts)
	for n := 1; n < fileLevels; n++ {
		m.Source = asset.ID(fmt.Sprint(stem[:len(stem)-1], n, extension))
		if errors.Is(l.app.Assets.Exists(m.Source), fs.ErrNotExist) {
			break
		}
		v := l.variantOf(e, &m)
		if v == nil || v == l.box {
			break
		}
		clips := map[*rig.Clip]*rig.Clip{}
		for _, clip := range finest.Rig.Clips() {
			clips[clip], _ = v.Rig.Find(clip.Key) // a level without the clip is not used while it plays
		}
		levels, parts = append(levels, level{v, clips, v.Rig.Alike(&finest.Rig), uint32(parts)}), parts+len(v.Parts)
	}
	return levels
}

// rows returns the number of parts of all levels.
func (v *variant) rows() int {
	if n := len(v.levels); n > 0 {
		return int(v.levels[n-1].first) + len(v.levels[n-1].file.Parts)
	}
	return len(v.Parts)
}

// levelFor returns which file a view shows; 0 is v, and the others count v.levels from 1.
func (v *variant) levelFor(g *drawlist.Gauge, matrix *geom.Affine, mix, scratch *rig.Mix) (chosen int) {
	bounds, share := v.Rig.AtRest.Transform(*matrix), float32(secondLevel)
	for i := 0; i < len(v.levels) && g.Level(&bounds, share, 0) > 0; i, share = i+1, share/2 {
		if mix.AtRest() || scratch.Recast(mix, v.levels[i].clips, v.levels[i].alike) {
			chosen = i + 1
		}
	}
	return chosen
}

// isChosen reports whether one of a group's levels is the one that a view shows.
func isChosen(g *drawlist.Gauge, group geom.Sphere, level, levels uint8) bool {
	share := float32(secondLevel) / float32(uint64(1)<<min(level, 62))
	switch level {
	case 0:
		return g.Level(&group, share, 0) == 0
	case levels - 1:
		return g.Level(&group, 2*share, 0) == 1
	}
	return g.Level(&group, 2*share, share) == 1
}

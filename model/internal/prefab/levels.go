package prefab

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/internal/rig"
)

// levelOf splits a name such as "Tree_LOD1" or Blender's "Tree_LOD1.003" into what
// its siblings share and its number.
func levelOf(name string) (stem string, number uint64, ok bool) {
	const mark = "_lod"
	at := len(name) - len(mark)
	for at >= 0 && !strings.EqualFold(name[at:at+len(mark)], mark) {
		at--
	}
	if at < 0 {
		return "", 0, false
	}
	digits, copyNumber, _ := strings.Cut(name[at+len(mark):], ".")
	number, err := strconv.ParseUint(digits, 10, 8)
	return name[:at] + "." + copyNumber, number, err == nil && number < math.MaxUint8
}

// buildLevels tells each part which level of detail it belongs to.
func (b *builder) buildLevels() {
	type member struct {
		group  int // from 1
		number uint64
	}
	groups, numbers, members := map[family]int{}, [][]uint64{nil}, make([]member, len(b.joints))
	for joint, i := range b.file.ParentsFirst() {
		n, parent := &b.file.Nodes[i], int(b.Rig.Parents[joint])
		if parent != rig.NoParent && members[parent].group != 0 {
			members[joint] = members[parent]
		} else if stem, number, ok := levelOf(n.Name); ok && n.InScene {
			key := family{parent, stem}
			if groups[key] == 0 {
				groups[key], numbers = len(numbers), append(numbers, nil)
			}
			g := groups[key]
			if at, there := slices.BinarySearch(numbers[g], number); !there {
				numbers[g] = slices.Insert(numbers[g], at, number)
			}
			members[joint] = member{g, number}
		}
	}
	extents := make([]rig.Extent, len(numbers))
	for i := range b.Parts {
		part := &b.Parts[i]
		if m := members[part.joint]; len(numbers[m.group]) > 1 {
			part.group, part.Level, part.Levels = m.group, uint8(slices.Index(numbers[m.group], m.number)), uint8(len(numbers[m.group]))
			extents[m.group].Add(part.Bounds)
		}
	}
	for i := range b.Parts {
		b.Parts[i].Group = extents[b.Parts[i].group].Sphere
	}
}

// family is what the levels of one thing have in common.
type family struct {
	parent int
	name   string
}

package snapshot

import (
	"math"
	"slices"
)

// skip moves past n values.
func (in *input) skip(sh *shape, n, level int) {
	in.descend(level)
	if sh.fixed >= 0 {
		in.bytes(int(min(int64(n)*int64(sh.fixed), math.MaxInt32)))
		return
	}
	in.spend(n, 1)
	for range n {
		switch sh.form {
		case listForm, arrayForm:
			in.skip(sh.elem, in.length(sh), level+1)
		case recordForm:
			for _, m := range sh.members {
				in.skip(m.shape, 1, level+1)
			}
		default:
			in.block()
		}
	}
}

// loose reads a value as a migration sees it; see [Old].
func (in *input) loose(sh *shape, level int) any {
	in.descend(level)
	switch sh.form {
	case entityForm:
		return in.entity()
	case textForm:
		return in.text()
	case bytesForm:
		return slices.Clone(in.block())
	case listForm, arrayForm:
		n := in.length(sh)
		in.spend(n, sizeOf[any]())
		list := make([]any, n)
		for i := range list {
			list[i] = in.loose(sh.elem, level+1)
		}
		return list
	case recordForm:
		in.spend(1+len(sh.members), 32)
		fields := make(map[string]any, len(sh.members))
		for _, m := range sh.members {
			fields[m.name] = in.loose(m.shape, level+1)
		}
		return fields
	case boolForm:
		return in.number(sh).bits == 1
	default:
		x := in.number(sh)
		if name, ok := sh.nameOf(x); ok {
			return name
		}
		return x.float
	}
}

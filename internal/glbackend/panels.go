//go:build cgo

package glbackend

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/carina-engine/carina/internal/drawlist"
)

const texelsPerPanel = 4

// paneling is the device's copy of an interface. It lives on the heap, since passing the address of a field
// would otherwise allocate.
type paneling struct {
	buffer, texture uint32
	room            int // in panels
	owner           *drawlist.Panels
	first, end      int // the part of the owner's list that is on the device
	units           [drawlist.PanelTextures]int32
	sizes           [drawlist.PanelTextures][2]float32
}

// drawPanels draws the interface, of which it sends only what has changed.
func (r *Renderer) drawPanels(l *drawlist.List) error {
	panels := l.Panels
	if panels == nil || len(panels.List) == 0 {
		return nil
	}
	p, err := r.useFlat(variant{name: "panel"}, l.Surface, nil)
	if err != nil {
		return err
	}
	if r.paneling == nil {
		r.paneling = newPaneling()
	}
	s, most := r.paneling, r.maxTexels/texelsPerPanel
	gl.BindVertexArray(r.names.billboardVAO)
	r.growQuads(min(len(panels.List), most))
	gl.Uniform1i(p.at("panels"), bufferUnit)
	gl.Uniform1iv(p.at("sheets"), drawlist.PanelTextures, &s.units[0])
	gl.BindBuffer(gl.ARRAY_BUFFER, s.buffer)
	s.update(panels)
	for i := range panels.Batches {
		batch, end := &panels.Batches[i], len(panels.List)
		if i+1 < len(panels.Batches) {
			end = panels.Batches[i+1].First
		}
		if err := r.bindSheets(p, batch); err != nil {
			return err
		}
		for first := batch.First; first < end; first = s.end {
			if first < s.first || first >= s.end {
				s.send(first, min(first+most, len(panels.List)), most)
			}
			gl.ActiveTexture(gl.TEXTURE0 + bufferUnit)
			gl.BindTexture(gl.TEXTURE_BUFFER, s.texture)
			gl.TexBuffer(gl.TEXTURE_BUFFER, gl.RGBA32UI, s.buffer)
			count := min(end, s.end) - first
			gl.DrawElementsWithOffset(gl.TRIANGLES, int32(count*indicesPerQuad), gl.UNSIGNED_INT, uintptr((first-s.first)*indicesPerQuad*4))
			r.calls++
		}
	}
	return nil
}

func newPaneling() *paneling {
	s := new(paneling)
	gl.GenBuffers(1, &s.buffer)
	gl.GenTextures(1, &s.texture)
	for i := range s.units {
		s.units[i] = int32(panelUnit + i)
	}
	return s
}

// update sends a small change in place. After a large one it forgets the copy, since a fresh buffer does not
// wait for the GPU.
func (s *paneling) update(panels *drawlist.Panels) {
	first, end := panels.TakeTouched()
	count := len(panels.List)
	if s.owner != panels || s.first != 0 || count > s.room || end < count && count > s.end || first > s.end || 2*(end-first) > count {
		s.owner, s.first, s.end = panels, 0, 0
		return
	}
	write(sizeOf(panels.List[:first]), panels.List[first:max(first, end)])
	s.end = count
}

// send replaces the copy with a part of the list, and leaves room to grow up to a limit.
func (s *paneling) send(first, end, most int) {
	part := s.owner.List[first:end]
	s.first, s.end, s.room = first, end, min(len(part)+len(part)/4+64, most)
	gl.BufferData(gl.ARRAY_BUFFER, s.room*sizeOf(part[:1]), nil, gl.DYNAMIC_DRAW)
	write(0, part)
}

// bindSheets binds a batch's textures, and a plain one in the slots that are left.
func (r *Renderer) bindSheets(p *program, batch *drawlist.PanelBatch) error {
	s := r.paneling
	for i, t := range &batch.Textures {
		if i >= batch.Count {
			t = r.texturing.white
		}
		if err := r.bind(uint32(s.units[i]), t); err != nil {
			return err
		}
		if r.texturing.anisotropy > 1 && t.Format == drawlist.Data && i < batch.Count {
			gl.TexParameterf(gl.TEXTURE_2D, textureMaxAnisotropy, 1) // it would reach beyond a region
		}
		s.sizes[i] = [2]float32{float32(max(t.Width, 1)), float32(max(t.Height, 1))}
	}
	gl.Uniform2fv(p.at("sheetSizes"), drawlist.PanelTextures, &s.sizes[0][0])
	return nil
}

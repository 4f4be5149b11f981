package vorbis

import "math"

const maxOrder = 255

// floor0 is the response of a filter given by line spectral pairs, sampled on
// the Bark scale. Only the earliest encoders wrote it.
type floor0 struct {
	order, amplitudeBits int
	offset               float64 // decibels
	books                []*codebook
	bands                [2][]band // of a short and a long block
}

// A band is a run of lines that share a step of the Bark scale.
type band struct {
	end    int
	cosine float64
}

func (s *setup) readFloor0(r *bitReader) floor {
	f := &floor0{order: r.read(8)}
	rate, steps := float64(r.read(16)), float64(r.read(16))
	f.amplitudeBits, f.offset = r.read(6), float64(r.read(8))
	for range r.read(4) + 1 {
		f.books = append(f.books, s.vectorBook(r.read(8)))
	}
	if f.order == 0 || rate == 0 || steps == 0 || f.amplitudeBits > 32 {
		s.fail("a floor has order %d, rate %g, %g bands and %d bits of amplitude", f.order, rate, steps, f.amplitudeBits)
		return f
	}
	for long, n := range s.sizes {
		previous := -1.0
		for i := range n {
			step := min(math.Floor(bark(rate*float64(i)/float64(2*n))*steps/bark(rate/2)), steps-1)
			if step != previous {
				f.bands[long], previous = append(f.bands[long], band{cosine: math.Cos(math.Pi * step / steps)}), step
			}
			f.bands[long][len(f.bands[long])-1].end = i + 1
		}
	}
	return f
}

func bark(hertz float64) float64 {
	return 13.1*math.Atan(0.00074*hertz) + 2.24*math.Atan(1.85e-8*hertz*hertz) + 0.0001*hertz
}

func (f *floor0) read(r *bitReader, c *curve) bool {
	amplitude := uint32(r.read(f.amplitudeBits))
	if amplitude == 0 {
		return false
	}
	c.amplitude = float64(amplitude) * f.offset / (math.Ldexp(1, f.amplitudeBits) - 1)
	book := r.read(width(len(f.books)))
	if book >= len(f.books) {
		return false
	}
	c.cosines = c.cosines[:0]
	for last := float32(0); len(c.cosines) < f.order; {
		vector := f.books[book].readVector(r)
		if vector == nil {
			return false
		}
		for _, v := range vector[:min(len(vector), f.order-len(c.cosines))] {
			c.cosines = append(c.cosines, math.Cos(float64(v+last)))
		}
		last += vector[len(vector)-1]
	}
	return true
}

func (f *floor0) apply(c *curve, spectrum []float32, long int) {
	i := 0
	for _, b := range f.bands[long] {
		if i >= len(spectrum) {
			return
		}
		// The terms of the even and of the odd coefficients.
		terms := [2]float64{(1 + b.cosine) / 2, (1 - b.cosine) / 2}
		if f.order&1 == 1 {
			terms = [2]float64{0.25, 1 - b.cosine*b.cosine}
		}
		for j, cosine := range c.cosines {
			terms[j&1] *= 4 * (cosine - b.cosine) * (cosine - b.cosine)
		}
		gain := float32(math.Exp(nepers * (c.amplitude/math.Sqrt(terms[0]+terms[1]) - f.offset)))
		for ; i < min(b.end, len(spectrum)); i++ {
			spectrum[i] *= gain
		}
	}
}

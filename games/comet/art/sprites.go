package main

import (
	"image"
	"math"
	"strings"
)

var (
	fire = ramp{0x3a1c3a, 0x8f2a3c, 0xe8542e, 0xffa53a, 0xffe27a, 0xffffff}
	ice  = ramp{0x1b3a8f, 0x2a7de1, 0x4fd2ff, 0xbff6ff, 0xffffff}
)

// mirrored reads the left half of a figure that is 24 texels wide.
func mirrored(half string, x, y int) byte {
	rows := strings.Fields(half)
	if y < 0 || y >= len(rows) || x < 0 || x >= 24 {
		return '.'
	}
	return rows[y][min(x, 23-x)]
}

const shipHalf = `
............
...........W
...........W
..........LW
..........LW
..........Lc
.........LBc
.........LBC
......o..LBC
......M.MLBB
......M.MLLW
......MMMLLW
..o..MLMOLLW
..L.MLLMOLLW
..LMLLWMOLML
..LLLWWMOLML
..LOOOLMDMDM
..LOooMDDMDD
..M....DMMD.
........ff..
........gg..
........hh..
............
............`

func ship() image.Image {
	palette := map[byte]colour{
		'W': 0xffffff, 'L': 0xc9d6ea, 'M': 0x7f8fb3, 'D': 0x434d73, 'B': 0x1f5fc4, 'C': 0x3fb8ff, 'c': 0xbff6ff, 'O': 0xff7a2e, 'o': 0xc2402a,
	}
	hull := outlined(func(x, y, _ int) colour { return palette[mirrored(shipHalf, x, y)] })
	return paint(24, 24, 2, func(x, y, frame int) colour {
		if part := mirrored(shipHalf, x, y); part >= 'f' && part <= 'h'-byte(frame) {
			return ice[3-int(part-'f')]
		}
		return hull(x, y, frame)
	})
}

const droneHalf = `
............
............
............
...P........
...PD.....DD
..LPD...DPPP
..LPPD.DPLLL
..LPPPDPLLPP
..LPPPDPLPDD
..LPDPDPPDee
..LPDPDPPDeE
..LPPPDPPDeE
..LPPPDPPDee
..LPPD.DPPDD
...LPD..DPPP
...LP....DDP
...LP.....DP
....L......L
....e.......`

func drone() image.Image {
	return paint(24, 24, 2, outlined(func(x, y, frame int) colour {
		return map[byte]colour{
			'L': 0xff8fb8, 'P': 0xd6336c, 'D': 0x6b1a4f, 'e': fire[3+frame], 'E': fire[4+frame],
		}[mirrored(droneHalf, x, y)]
	}))
}

func shot() image.Image {
	return paint(4, 12, 1, func(x, y, _ int) colour {
		if edge := x == 0 || x == 3; edge && (y == 0 || y > 6) {
			return 0
		} else if edge {
			return ice[1]
		}
		return ice[4-y/3]
	})
}

func orb() image.Image {
	return paint(10, 10, 2, outlined(func(x, y, frame int) colour {
		if d, _ := polar(x, y, 10); d < 3.7 {
			return ramp{0xffffff, 0xffd0e8, 0xff5c9e, 0xe0246c}[max(int(d)-frame, 0)]
		}
		return 0
	}))
}

// rock turns once in its frames, while the light stays at the top left.
func rock() image.Image {
	stone := ramp{0x2e2233, 0x54393f, 0x80594c, 0xb08662, 0xe0bd8c}
	return paint(32, 32, 16, outlined(func(x, y, frame int) colour {
		height := func(x, y int) float64 {
			d, a := polar(x, y, 32)
			a += 2 * math.Pi * float64(frame) / 16
			edge := 12.2 + 1.1*math.Sin(3*a) + 0.8*math.Sin(5*a+1) + 0.7*math.Sin(2*a)
			h := math.Sqrt(max(edge*edge-d*d, 0))
			for _, crater := range [][3]float64{{4, -3, 4}, {-5, 4, 3.2}, {-4, -6, 2.4}, {4, 7, 2.2}} {
				if away := math.Hypot(d*math.Cos(a)-crater[0], d*math.Sin(a)-crater[1]) / crater[2]; away < 1 && h > 0 {
					h -= 0.7 * crater[2] * (1 - away*away)
				}
			}
			return h
		}
		if height(x, y) == 0 {
			return 0
		}
		slope := height(x+1, y) - height(x-1, y) + height(x, y+1) - height(x, y-1)
		return stone[int(2.5+2.4*math.Tanh(slope/4))]
	}))
}

func comet() image.Image {
	return paint(16, 16, 2, func(x, y, frame int) colour {
		if d, a := polar(x, y, 16); d < 6.2+0.8*math.Sin(5*a+3*float64(frame)) {
			return ice.at(1.35-math.Hypot(float64(x)-7.5, float64(y)-9)/7, x, y)
		}
		return 0
	})
}

func blast() image.Image {
	return paint(48, 48, 10, func(x, y, frame int) colour {
		age := float64(frame+1) / 10
		d, _ := polar(x, y, 48)
		billow := noise(float64(x)/5, float64(y)/5+age, 64, 3)
		reach := d / (21 * math.Sqrt(age) * (0.75 + 0.35*billow))
		if reach > 1 || reach < 2.2*age-1.5+0.6*billow {
			return 0
		}
		return fire.at(1.3-0.95*age-0.55*reach*reach+0.3*(billow-0.5), x, y)
	})
}

const lettering = `
.####..####..#...#.#####.#####
##....##..##.##.##.##.....###.
##....##..##.#####.####...###.
##....##..##.#.#.#.##.....###.
.####..####..#...#.#####..###.`

// title is the name in slanted letters, above a comet.
func title() image.Image {
	rows := strings.Fields(lettering)
	letter := func(x, y int) bool {
		x, y = x-22+y/4, y-4
		return x >= 0 && y >= 0 && y < 30 && x < 6*len(rows[0]) && rows[y/6][x/6] == '#'
	}
	return paint(220, 56, 1, outlined(func(x, y, _ int) colour {
		along := float64(x-8) / 192
		glow := 1.25 - math.Hypot(max(float64(x-200), 0), float64(y)-46.5)/(0.6+3.6*along*along*along)*0.7 - 0.9*(1-min(along, 1))
		switch {
		case letter(x, y) && !letter(x, y-1):
			return ice[4]
		case letter(x, y):
			return ice.at(1.05-float64(y)/40, x, y)
		case letter(x, y-1), letter(x, y-2), letter(x, y-3):
			return 0x16245e
		case along > 0 && glow > 0.25:
			return fire.at(glow, x, y)
		}
		return 0
	}))
}

package main

import (
	"encoding/json"
	"image"
	"math"
	"strings"
)

// The sheet has a square of sky that repeats, and under it a row of the station's tiles:
// one for each set of neighbours, and then those with fittings.
const (
	tile, columns = 16, 24
	skySide       = tile * columns
	firstDeck     = 1 + columns*columns
	fittings      = "VLS|-R"
)

// The sides on which a tile of deck ends.
const (
	north = 1 << iota
	east
	south
	west
)

var steel = ramp{0x0c0e1f, 0x181d36, 0x222a4a, 0x2c375c, 0x435281}

func tiles() image.Image {
	return paint(skySide, skySide+tile, 1, func(x, y, _ int) colour {
		if y < skySide {
			return sky(x, y)
		} else if n := x / tile; n < 16 {
			return deck(x%tile, y%tile, n)
		} else if n-16 < len(fittings) {
			return fitting(x%tile, y%tile, fittings[n-16])
		}
		return 0
	})
}

func sky(x, y int) colour {
	switch star := chance(x, y, 1); {
	case star < 0.00025:
		return 0xe8eeff
	case star < 0.003:
		return ramp{0x3c4478, 0x5a66a8, 0x8f9bd6}[int(star*1e6)%3]
	case min(chance(x-1, y, 1), chance(x+1, y, 1), chance(x, y-1, 1), chance(x, y+1, 1)) < 0.00025:
		return 0x6672b8
	}
	u, v := float64(x)/skySide, float64(y)/skySide
	violet, teal := 2.6*(clouds(u, v, 5)-0.4), 2.6*(clouds(u, v, 90)-0.46)
	if violet-teal > 0.2*(chance(x, y, 2)-0.5) {
		return ramp{0x080718, 0x0f0b27, 0x191038, 0x271549, 0x3a1b58, 0x542266}.at(violet, x, y)
	}
	return ramp{0x080718, 0x0a0f28, 0x0c193a, 0x0f264b, 0x13375c, 0x1a4c6d}.at(teal, x, y)
}

func deck(x, y, ends int) colour {
	inset := func(side, distance int) int {
		if ends&side == 0 {
			return tile
		}
		return distance
	}
	top, right, bottom, left := inset(north, y), inset(east, tile-1-x), inset(south, tile-1-y), inset(west, x)
	across, down := min(left, right), min(top, bottom)
	switch rim := min(across, down, across+down-4); {
	case rim < 0:
		return 0
	case rim == 0:
		return 0x05050d
	case rim == 1 && min(top, left) <= min(bottom, right):
		return steel[4]
	case rim == 2 && (x+y)%16 == 9:
		return 0xd98a3d
	case rim <= 3:
		return steel[3]
	case rim == 4:
		return steel[0]
	case x == tile-1 || y == tile-1, x%11 == 2 && y%11 == 2:
		return steel[1]
	}
	return steel[2]
}

func fitting(x, y int, kind byte) colour {
	d, angle := polar(x, y, tile)
	switch inside := x > 2 && x < 12 && y > 2 && y < 12; {
	case kind == 'S' && (x == 0 || x == tile-1 || y == 0):
		return steel[3]
	case kind == 'S' && (x%5 == 0 || y%4 == 0):
		return 0x0b1638
	case kind == 'S':
		return ramp{0x12275e, 0x1b3f86}.at(float64(x+y)/30, x, y)
	case kind == '|' || kind == '-':
		if kind == '-' {
			x, y = y, x
		}
		if x == 3 || x == 12 {
			return steel[4]
		} else if x > 3 && x < 12 && (x-4 == y%8 || 11-x == y%8) || x == 4 || x == 13 {
			return steel[2]
		}
		return 0
	case kind == 'V' && inside:
		return steel[3*(y%2)]
	case kind == 'L' && inside && y > 4 && y < 10:
		return ramp{0x0c0e1f, 0x1f8a96}[min(x%3, 1)*min((y+2)%3, 1)]
	case kind == 'R' && d < 6.5:
		return ramp{0x46c2c9, 0x1f8a96, 0x14495c, steel[0], steel[3+int(0.5-math.Sin(angle+0.8)/2.1+0.5)], steel[3], steel[0]}[int(d)]
	}
	return deck(x, y, 0)
}

// station is the plan of the upper layer: deck, girders, solar panels and fittings.
const station = `
........................
####....................
#V##....................
#L######................
##R#VV##---SSS..........
########...SSS..........
####....................
.|......................
.|..................####
###..............SS.#L##
#L#..............SS-#V##
###..............SS.##R#
....................####
......................|.
......................|.
..................######
..................#LL#V#
..................######
........................
........................
........................
SSS.SSS.................
SSS-SSS-####............
SSS.SSS.#R##............
........#LV#............
........####............
.........|..............
.........|.......#####..
########.|.......#V#L#..
#VV#L#############R###--
##R###LL#V##L#VV######..
######################..
####....................
.|......................
.|......................
SSS.....................
SSS.....................
........................
................SS.SS.SS
................SS-SS-SS
................SS.SS.SS
........................
........................`

// level is a map as the Tiled editor writes it, whose layers have one size.
func level() ([]byte, error) {
	plan := strings.Fields(station)
	const rows = 2 * columns
	at := func(x, y int) byte {
		if y < 0 || y >= len(plan) {
			return '.'
		}
		return plan[y][min(max(x, 0), columns-1)]
	}
	var stars, decks []int
	for y := range rows {
		for x := range columns {
			number := 0
			if i := strings.IndexByte(fittings, at(x, y)); i >= 0 {
				number = firstDeck + 16 + i
			} else if at(x, y) == '#' {
				number = firstDeck
				for side, neighbour := range []byte{at(x, y-1), at(x+1, y), at(x, y+1), at(x-1, y)} {
					if strings.IndexByte("#VLR", neighbour) < 0 {
						number += 1 << side
					}
				}
			}
			stars, decks = append(stars, 1+y%columns*columns+x), append(decks, number)
		}
	}
	type object = map[string]any
	layer := func(id int, name string, cells []int) object {
		return object{"id": id, "name": name, "type": "tilelayer", "x": 0, "y": 0, "width": columns, "height": rows, "opacity": 1, "visible": true, "data": cells}
	}
	return json.Marshal(object{
		"type": "map", "version": "1.10", "orientation": "orthogonal", "renderorder": "right-down", "infinite": false, "nextlayerid": 3, "nextobjectid": 1,
		"width": columns, "height": rows, "tilewidth": tile, "tileheight": tile,
		"layers": []object{layer(1, "stars", stars), layer(2, "station", decks)},
		"tilesets": []object{{
			"firstgid": 1, "name": "tiles", "image": "../textures/tiles.png", "imagewidth": skySide, "imageheight": skySide + tile,
			"tilewidth": tile, "tileheight": tile, "columns": columns, "tilecount": columns * (columns + 1), "margin": 0, "spacing": 0,
		}},
	})
}

package drawlist

const (
	// A table is passed over when its calls name less than this share of the rows that moved.
	sparseShare = 5
	fewestMoved = 1024
)

// tables decides what a frame uploads.
type tables struct {
	loose  Table    // what View.Draw adds
	copies [2]Table // of the few rows in view of a crowd that moves; the second is symmetric
	used   []*Table
	epoch  uint64 // goes up when the device may have lost the tables
}

// plan returns the tables that the views' calls use, and how many bytes of them go to the device.
func (ts *tables) plan(views []*View) (used []*Table, bytes int) {
	ts.collect(views)
	crowded := false
	for _, t := range ts.used {
		crowded = crowded || t.sparse()
	}
	if crowded {
		ts.copySparse(views)
		ts.collect(views)
	}
	for _, t := range ts.used {
		bytes += t.plan(t.epoch != ts.epoch)
		t.epoch, t.moved = ts.epoch, 0
	}
	return ts.used, bytes
}

// sparse reports that it is cheaper to send what is in view than all that has moved.
func (t *Table) sparse() bool { return t.moved >= fewestMoved && t.named*sparseShare < t.moved }

func (ts *tables) collect(views []*View) {
	for _, t := range ts.used {
		t.named = 0
	}
	ts.used = emptied(ts.used)
	eachCall(views, func(c *Call) {
		if c.Table.named == 0 {
			ts.used = append(ts.used, c.Table)
		}
		c.Table.named += len(c.Rows)
	})
}

// copySparse leaves a sparse table's rows stale, to be sent once its crowd rests or comes into view.
func (ts *tables) copySparse(views []*View) {
	ts.copies[1].Symmetric = true
	eachCall(views, func(c *Call) {
		if c.Table.sparse() {
			to := &ts.copies[0]
			if c.Table.Symmetric {
				to = &ts.copies[1]
			}
			to.adopt(c.Table, c.Rows)
			c.Table = to
		}
	})
	for _, t := range ts.used {
		t.moved = 0
	}
}

func eachCall(views []*View, visit func(*Call)) {
	for _, v := range views {
		for _, calls := range v.Passes() {
			for i := range calls {
				visit(&calls[i])
			}
		}
	}
}

func (ts *tables) reset() {
	ts.loose.Clear()
	ts.copies[0].Clear()
	ts.copies[1].Clear()
}

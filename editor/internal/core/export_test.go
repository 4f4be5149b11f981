package core

// HistorySize returns the steps that can be undone, and the bytes of all.
func (c *Core) HistorySize() (steps, bytes int) { return c.at, c.store.size }

// SetHistoryBudget bounds those bytes.
func (c *Core) SetHistoryBudget(bytes int) { c.budget = bytes }

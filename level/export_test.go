package level

// Versions returns how many versions of files are remembered.
func (p *Plugin) Versions() int { return len(p.versions) }

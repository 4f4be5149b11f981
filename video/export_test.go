package video

// BePatient makes frames wait for their pictures, while the sound still sets the clock.
func (p *Plugin) BePatient() { p.patient = true }

package save

// Body returns the snapshot in a sound file.
func Body(file []byte) ([]byte, error) {
	h, err := verify(file)
	if err != nil {
		return nil, err
	}
	return h.body(file)
}

// Apply loads a file's bytes.
func (p *Plugin) Apply(file []byte) error {
	_, err := p.apply("given", file)
	return err
}

// Wrap returns a file with right checksums around any snapshot.
func (p *Plugin) Wrap(body []byte) ([]byte, error) { return pack(&header{Game: p.Game}, body) }

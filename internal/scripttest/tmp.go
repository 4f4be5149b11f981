package scripttest

// Actions lists the bound actions.
func Actions(p any) []string {
	if l, ok := p.(interface{ Actions() []string }); ok {
		return l.Actions()
	}
	return nil
}

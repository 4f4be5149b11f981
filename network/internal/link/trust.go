package link

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
)

// A trust decides whether one server is the one meant.
type trust struct {
	config   ClientConfig
	host     string
	server   string // host and port, as in the pin file
	loopback bool
	want     string
	roots    *x509.CertPool // nil for the system's

	firstUse string // the fingerprint to pin once the server has proved its key
}

func newTrust(config ClientConfig, addr net.Addr) (*trust, error) {
	ip, port, err := net.SplitHostPort(addr.String())
	if err != nil {
		return nil, err
	}
	t := &trust{config: config, host: strings.ToLower(cmp.Or(config.ServerName, ip)), loopback: isLoopback(addr)}
	t.server = net.JoinHostPort(t.host, port)
	if strings.ContainsFunc(t.host, func(r rune) bool { return r <= ' ' || r == '#' }) {
		return nil, fmt.Errorf("%q is not a host's name", config.ServerName)
	}
	if config.Fingerprint != "" {
		if t.want, err = ParseFingerprint(config.Fingerprint); err != nil {
			return nil, err
		}
	}
	if config.Roots != nil {
		if t.roots = x509.NewCertPool(); !t.roots.AppendCertsFromPEM(config.Roots) {
			return nil, errors.New("the roots to trust hold no certificate in PEM")
		}
	}
	if config.TrustFirstUse && config.PinFile == "" {
		return nil, errors.New("trust on first use needs a file for the pins, or every use would be the first")
	}
	return t, nil
}

func fingerprint(cert []byte) string {
	sum := sha256.Sum256(cert)
	return hex.EncodeToString(sum[:])
}

// ParseFingerprint also takes OpenSSL's spelling, in capitals with colons.
func ParseFingerprint(s string) (string, error) {
	sum, err := hex.DecodeString(strings.ReplaceAll(strings.TrimSpace(s), ":", ""))
	if err != nil || len(sum) != sha256.Size {
		return "", fmt.Errorf("%q is not a fingerprint, which has 64 hex digits", s)
	}
	return hex.EncodeToString(sum), nil
}

func (t *trust) tlsConfig() *tls.Config {
	return &tls.Config{
		MinVersion: tls.VersionTLS13,
		NextProtos: []string{alpn},
		ServerName: t.host,
		// This only replaces the usual check with verify, which knows pins too.
		InsecureSkipVerify: true,
		VerifyConnection:   func(s tls.ConnectionState) error { return t.verify(s.PeerCertificates) },
	}
}

// verify is given a chain that crypto/tls has found not to be empty.
func (t *trust) verify(chain []*x509.Certificate) error {
	leaf := chain[0]
	got := fingerprint(leaf.Raw)
	if t.want != "" {
		if got != t.want {
			return failure(Untrusted, "the certificate of %s has the fingerprint %s, not the expected %s", t.server, got, t.want)
		}
		return nil
	}
	selfSigned := t.roots == nil && bytes.Equal(leaf.RawIssuer, leaf.RawSubject)
	if selfSigned {
		pin, line, err := t.pinned()
		switch {
		case err != nil:
			return failure(Untrusted, "the pinned certificates: %v", err)
		case pin == got:
			return nil
		case pin != "":
			return failure(Untrusted, "the certificate of %s has changed from %s to %s. Someone may be posing as the server; if it did get a new certificate, delete line %d of %s", t.server, pin, got, line, t.config.PinFile)
		case t.loopback || t.config.TrustFirstUse:
			t.firstUse = got
			return nil
		}
	}
	options := x509.VerifyOptions{DNSName: t.host, Roots: t.roots, Intermediates: x509.NewCertPool()}
	for _, cert := range chain[1:] {
		options.Intermediates.AddCert(cert)
	}
	switch _, err := leaf.Verify(options); {
	case err == nil:
		return nil
	case selfSigned:
		return failure(Untrusted, "%s has a self-signed certificate with the fingerprint %s. If the server's log shows the same, connect with that fingerprint", t.server, got)
	default:
		return failure(Untrusted, "the certificate of %s is not trusted: %s", t.server, oneLine(err.Error()))
	}
}

// pinned returns the server's pin, if it has one, and its line. A line of the
// file is "HOST:PORT FINGERPRINT", and # starts a comment.
func (t *trust) pinned() (pin string, line int, err error) {
	if t.config.PinFile == "" {
		return "", 0, nil
	}
	text, err := os.ReadFile(t.config.PinFile)
	if errors.Is(err, fs.ErrNotExist) {
		return "", 0, nil
	} else if err != nil {
		return "", 0, err
	}
	for row := range strings.Lines(strings.TrimPrefix(string(text), "\ufeff")) {
		line++
		row, _, _ = strings.Cut(row, "#")
		fields := strings.Fields(row)
		if len(fields) == 0 {
			continue
		}
		// A line that cannot be read may be this server's, so it is not skipped.
		if len(fields) != 2 {
			return "", 0, fmt.Errorf("%s:%d: a line is a host with its port, and a fingerprint", t.config.PinFile, line)
		}
		if pin, err = ParseFingerprint(fields[1]); err != nil {
			return "", 0, fmt.Errorf("%s:%d: %w", t.config.PinFile, line, err)
		}
		if strings.EqualFold(fields[0], t.server) {
			return pin, line, nil
		}
	}
	return "", 0, nil
}

// remember pins a certificate trusted on first use, and says so.
func (t *trust) remember() error {
	if t.firstUse == "" {
		return nil
	}
	if file := t.config.PinFile; file != "" {
		if err := appendLine(file, t.server+" "+t.firstUse); err != nil {
			return failure(Untrusted, "the certificate of %s cannot be pinned: %v", t.server, err)
		}
	}
	orQuiet(t.config.Log).Info("trusting a server's certificate on first use", "server", t.server, "fingerprint", t.firstUse)
	return nil
}

// appendLine writes once, so that several clients can share the file.
func appendLine(file, line string) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	if old, err := os.ReadFile(file); err == nil && len(old) > 0 && old[len(old)-1] != '\n' {
		line = "\n" + line
	}
	f, err := os.OpenFile(file, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = f.WriteString(line + "\n")
	return errors.Join(err, f.Close())
}

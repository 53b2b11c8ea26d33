package wire

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"slices"
	"strings"
)

// A Secret is shared by a cluster's daemons. Every token is derived from it, so
// any daemon can check one without asking another.
type Secret string

// A Role is what a token lets its bearer do.
type Role string

// The roles of a cluster. An executor has its application's, from AppRole.
const (
	Daemon   Role = "daemon"
	Operator Role = "client" // submits jobs, and so runs code on every tracker
	Viewer   Role = "viewer" // reads pages and metrics
)

// ViewerTokenFile is the file in a cluster's folder that has the password for its pages.
const ViewerTokenFile = "viewer.token"

// AppRole may fetch the map output and results of one application.
func AppRole(app AppID) Role { return Role("app-" + app) }

// Token returns the credential for a role.
func (s Secret) Token(role Role) string {
	mac := hmac.New(sha256.New, []byte(s))
	mac.Write([]byte(role))
	return hex.EncodeToString(mac.Sum(nil)) + "." + string(role)
}

// Admit reports whether r has the token of one of roles, and refuses r if not.
// A browser gives the token as its password. That lets it only read, because it
// would give the password with a form that another site made it post.
func (s Secret) Admit(w http.ResponseWriter, r *http.Request, roles ...Role) bool {
	token, bearer := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	if !bearer && (r.Method == http.MethodGet || r.Method == http.MethodHead) {
		_, token, _ = r.BasicAuth()
	}
	_, role, _ := strings.Cut(token, ".")
	switch {
	case s == "" || !hmac.Equal([]byte(token), []byte(s.Token(Role(role)))):
		w.Header().Set("WWW-Authenticate", `Basic realm="tandem"`)
		refusal := "a token of this cluster is required"
		if !bearer {
			refusal += ". In a browser, give any user name. The password is in the file " + ViewerTokenFile +
				", in the folder that 'tandem cluster init' wrote."
		}
		http.Error(w, refusal, http.StatusUnauthorized)
	case !slices.Contains(roles, Role(role)):
		http.Error(w, "this token does not allow that", http.StatusForbidden)
	default:
		return true
	}
	return false
}

// Guard passes to next only the requests that Admit accepts.
func (s Secret) Guard(next http.Handler, roles ...Role) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.Admit(w, r, roles...) {
			next.ServeHTTP(w, r)
		}
	})
}

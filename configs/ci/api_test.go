package ci_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync"
	"testing"
	"unicode/utf8"
)

const (
	token = "a-made-up-token"
	bot   = "github-actions[bot]"
)

type user struct {
	Login string `json:"login"`
}

type comment struct {
	ID   int    `json:"id"` // its index
	Body string `json:"body"`
	User user   `json:"user"`
}

// A mockAPI serves the comments of pull request 7, as GitHub's REST API does.
type mockAPI struct {
	*httptest.Server
	mu       sync.Mutex
	comments []comment
	refusal  int // the status of every write, if it is not 0
}

func newMockAPI(t *testing.T) *mockAPI {
	api := new(mockAPI)
	mux := http.NewServeMux()
	mux.HandleFunc("GET /repos/owner/repo/issues/7/comments", api.list)
	mux.HandleFunc("POST /repos/owner/repo/issues/7/comments", api.write)
	mux.HandleFunc("PATCH /repos/owner/repo/issues/comments/{id}", api.write)
	api.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		api.mu.Lock()
		defer api.mu.Unlock()
		if r.Header.Get("Authorization") != "Bearer "+token {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(api.Close)
	return api
}

func (api *mockAPI) list(w http.ResponseWriter, r *http.Request) {
	size, _ := strconv.Atoi(r.FormValue("per_page"))
	page, _ := strconv.Atoi(r.FormValue("page"))
	size = min(size, 100)
	start := min((page-1)*size, len(api.comments))
	end := min(start+size, len(api.comments))
	_ = json.NewEncoder(w).Encode(append([]comment{}, api.comments[start:end]...)) // the client would miss it
}

func (api *mockAPI) write(w http.ResponseWriter, r *http.Request) {
	var sent comment
	err := json.NewDecoder(r.Body).Decode(&sent)
	switch {
	case api.refusal != 0:
		w.WriteHeader(api.refusal)
	case err != nil || utf8.RuneCountInString(sent.Body) > 65535:
		w.WriteHeader(http.StatusUnprocessableEntity)
	case r.Method == http.MethodPatch:
		id, _ := strconv.Atoi(r.PathValue("id"))
		api.comments[id].Body = sent.Body
	default:
		api.add(bot, sent.Body)
		w.WriteHeader(http.StatusCreated)
	}
}

func (api *mockAPI) add(author, body string) {
	api.comments = append(api.comments, comment{len(api.comments), body, user{author}})
}

// by returns the text of an author's comments.
func (api *mockAPI) by(author string) (bodies []string) {
	api.mu.Lock()
	defer api.mu.Unlock()
	for _, c := range api.comments {
		if c.User.Login == author {
			bodies = append(bodies, c.Body)
		}
	}
	return bodies
}

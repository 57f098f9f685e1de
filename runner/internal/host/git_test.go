package host

import "testing"

func TestAFolderIsACheckoutWithoutGit(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	if c, err := FindCheckout(t.Context(), dir); err != nil || c.Root != dir || c.Commit.SHA != "" {
		t.Errorf("got %+v, %v", c, err)
	}
}

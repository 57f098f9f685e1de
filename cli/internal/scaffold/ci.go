package scaffold

import (
	"path/filepath"
	"strings"

	"github.com/optbench/optbench/configs/ci"
)

const (
	github = "github"
	gitlab = "gitlab"
)

// planCI adds the workflow, which both services look for at the root of the repository.
func (p *project) planCI(plan *Plan, d draft) {
	o := ci.Options{Config: p.fromRoot(ConfigPath), Branch: plan.Branch}
	if len(d.packages) > 0 {
		sudo := ""
		if p.CI == github {
			sudo = "sudo "
		}
		o.Setup = []string{sudo + "apt-get update", sudo + "apt-get install -y " + strings.Join(d.packages, " ")}
	}
	name, text := ".github/workflows/optbench.yml", ci.GitHub(o)
	if p.CI == gitlab {
		name, text = ".gitlab-ci.yml", ci.GitLab(o)
		if exists(filepath.Join(p.root, name)) {
			name = ".gitlab/optbench.yml"
			plan.Notes = append(plan.Notes, ".gitlab-ci.yml was left as it is. Add this to it: include: [{local: "+name+"}]")
		}
	}
	up, _ := filepath.Rel(p.dir, p.root) // both are absolute
	plan.edits = append(plan.edits, edit{path: filepath.Join(up, name), text: string(text)})
	plan.Notes = append(plan.Notes, "In the workflow, check where optbench comes from, and that all that your build needs is installed.")
	if d.ciNote != "" {
		plan.Notes = append(plan.Notes, d.ciNote)
	}
}

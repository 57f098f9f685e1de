// Package global holds the passes that carry facts from one function to another, or remove what none uses.
package global

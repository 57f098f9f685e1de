package ir

import (
	"slices"
	"sync/atomic"
)

// An MD is a piece of metadata in a [Module]. The zero MD is null.
type MD uint32

// An MDKind is the form that a piece of metadata has.
type MDKind uint8

// The forms of metadata.
const (
	MDNull        MDKind = iota
	MDTuple              // !{...}
	MDString             // !"Text"
	MDValue              // a typed constant
	MDSpecialized        // such as !DILocation(...), kept as Text
	MDLoop               // distinct !{itself, Operands...}, made by [Module.InlinedLoop]
)

// MDInfo describes a piece of metadata.
type MDInfo struct {
	Kind     MDKind
	Distinct bool
	Numbered bool // written apart as !Number, rather than in place
	Number   uint32
	Value    Const
	Text     string
	Operands []MD
}

// MDInfo describes md. It must not be modified once a function refers to it.
func (m *Module) MDInfo(md MD) *MDInfo { return m.metadata.at(uint32(md)) }

// NumMD returns the length of a table indexed by MD.
func (m *Module) NumMD() int { return m.metadata.len() }

// NewNumberedMD adds a node that is written as !Number, which no other node
// has. Its contents may be filled in later, which is how cycles are made.
// It is for building a module on one goroutine.
func (m *Module) NewNumberedMD(info *MDInfo) MD {
	info.Numbered = true
	md := MD(m.metadata.add(info))
	m.NumberedMD = append(m.NumberedMD, md)
	return md
}

// InternMD returns the metadata that is written in place with these contents.
func (m *Module) InternMD(info MDInfo) MD {
	k := append(newKey(), byte(info.Kind)).u32(uint32(info.Value)).str(info.Text)
	return MD(m.metadata.intern(appendIDs(k, info.Operands), func() *MDInfo {
		return &MDInfo{Kind: info.Kind, Value: info.Value, Text: info.Text, Operands: slices.Clone(info.Operands)}
	}))
}

// An Attachment is metadata on an instruction, such as !tbaa !7.
type Attachment struct {
	Kind string // without the !
	Node MD
}

// An AttachmentSet is an interned list of attachments. The zero one is empty.
type AttachmentSet uint32

type attachmentList struct {
	list []Attachment
	hash atomic.Uint64
}

// Attachments returns the metadata on v, apart from its [Func.Location].
// The slice must not be modified.
func (f *Func) Attachments(v Value) []Attachment {
	return f.Module.attachments.at(uint32(f.cold[v].attached)).list
}

// InternAttachments returns the set with this list.
func (m *Module) InternAttachments(list []Attachment) AttachmentSet {
	if len(list) == 0 {
		return 0
	}
	k := newKey()
	for _, a := range list {
		k = k.str(a.Kind).u32(uint32(a.Node))
	}
	return AttachmentSet(m.attachments.intern(k, func() *attachmentList { return &attachmentList{list: slices.Clone(list)} }))
}

// SetAttachments replaces the metadata on v, apart from its [Func.Location].
func (f *Func) SetAttachments(v Value, list []Attachment) {
	f.SetAttachmentSet(v, f.Module.InternAttachments(list))
}

// CopyAttachments gives v the metadata of from, apart from its [Func.Location].
func (f *Func) CopyAttachments(v, from Value) { f.SetAttachmentSet(v, f.cold[from].attached) }

// SetAttachmentSet is [Func.SetAttachments] for a list that is interned already.
func (f *Func) SetAttachmentSet(v Value, set AttachmentSet) {
	if f.cold[v].attached != set {
		f.edits++
		f.cold[v].attached = set
	}
}

// Attachment returns the metadata of one kind on v, or 0.
func (f *Func) Attachment(v Value, kind string) MD {
	for _, a := range f.Attachments(v) {
		if a.Kind == kind {
			return a.Node
		}
	}
	return 0
}

// SetAttachment sets the metadata of one kind on v, or removes it if node is 0.
func (f *Func) SetAttachment(v Value, kind string, node MD) {
	if f.Attachment(v, kind) == node {
		return
	}
	f.KeepAttachments(v, func(a Attachment) bool { return a.Kind != kind })
	if node != 0 {
		f.SetAttachments(v, append(slices.Clip(f.Attachments(v)), Attachment{kind, node}))
	}
}

// KeepAttachments drops the metadata on v that keep rejects.
func (f *Func) KeepAttachments(v Value, keep func(Attachment) bool) {
	all := f.Attachments(v)
	kept := make([]Attachment, 0, 8)
	for _, a := range all {
		if keep(a) {
			kept = append(kept, a)
		}
	}
	if len(kept) != len(all) {
		f.SetAttachments(v, kept)
	}
}

// Intersect leaves on v only the flags and metadata that other has too, so
// that v can stand for both.
func (f *Func) Intersect(v, other Value) {
	f.SetFlags(v, f.Flags(v)&(f.Flags(other)|^(PoisonFlags|FastMath|Tail)))
	if f.cold[v].attached != f.cold[other].attached {
		f.KeepAttachments(v, func(a Attachment) bool { return f.Attachment(other, a.Kind) == a.Node })
	}
}

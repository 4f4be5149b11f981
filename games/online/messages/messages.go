// Package messages holds what the online game's clients and servers say to
// each other outside of play, and the rules for the text in it.
//
// Every request is answered with one [Result], which follows the messages that
// the request caused. A request at the wrong [Stage] does nothing. While one
// request waits for the database, others get [Busy].
//
// The tags of a request allow more text than the rules do, so that a player who
// types too much gets a [Code], and keeps the connection.
package messages

// The game and version that a client and a server must agree on.
const (
	Game    = "online"
	Version = "1"
)

// The messages' numbers.
const (
	TypeRegister        = 10001
	TypeLogin           = 10002
	TypeLogout          = 10003
	TypeResult          = 10004
	TypeStageChanged    = 10005
	TypeCreateCharacter = 10006
	TypeSelectCharacter = 10007
	TypeCharacterInfo   = 10008
	TypeCharacterList   = 10009
	TypeLeaveLobby      = 10010
	TypeRoomList        = 10011
	TypeCreateRoom      = 10012
	TypeJoinRoom        = 10013
	TypeLeaveRoom       = 10014
	TypeTransfer        = 10015
	TypeRedeem          = 10016
	TypeSay             = 10020
	TypeChat            = 10021
	TypePulse           = 10022
)

// Stage is how far a player has come.
type Stage string

// The stages, in order. A new connection is at StageLogin.
const (
	StageLogin      Stage = "login"      // takes Register, Login and Redeem
	StageCharacters Stage = "characters" // takes CreateCharacter, SelectCharacter and Logout
	StageLobby      Stage = "lobby"      // takes CreateRoom, JoinRoom, Say, LeaveLobby and Logout
	StageArena      Stage = "arena"      // takes Say, LeaveRoom and Logout
)

// The values of a Figure field.
const (
	Male   = 0
	Female = 1
)

// Register asks for a new account, and logs in to it as Login does.
type Register struct {
	Name     string `net:"max=64"`
	Password string `net:"max=512,secret"`
}

// Login leads to StageCharacters. The server sends a CharacterList, and the
// CharacterInfo of the character played last.
type Login struct {
	Name     string `net:"max=64"`
	Password string `net:"max=512,secret"`
}

// Logout leads to StageLogin, and keeps the connection.
type Logout struct{}

// Result answers a request.
type Result struct {
	// Request is the request's number. LoggedInElsewhere may also come unasked,
	// with 0 here. It always follows a change to StageLogin.
	Request uint16
	Code    Code `net:"max=32"`
	// RetryAfter is the seconds to wait after Throttled.
	RetryAfter int32
}

// StageChanged tells the client which screen to show. It follows the lists
// that the screen needs, and comes again after a reconnection.
type StageChanged struct {
	Stage Stage `net:"max=16"`
	// RoomID and RoomName are set at StageArena.
	RoomID   int64
	RoomName string `net:"max=24"`
}

// CreateCharacter adds a character to the account. The server sends the new
// CharacterList, and the new character's CharacterInfo.
type CreateCharacter struct {
	Nickname string `net:"max=128"`
	Figure   uint8
}

// SelectCharacter sends its CharacterInfo, and leads to StageLobby.
type SelectCharacter struct {
	CharacterID int64
}

// CharacterInfo is message 10008. It comes after login and after every change,
// and holds only what the database has committed.
type CharacterInfo struct {
	CharacterID int64
	Nickname    string `net:"max=16"`
	// Figure is the sex: Male or Female.
	Figure uint8
	// SuiModel tells whether the character has been created. If not, the
	// account has none, and all other fields are zero.
	SuiModel   bool
	CurLife    int32
	MaxLife    int32
	CurTool    int32
	CurMission int32
	Cash       int32
	// GameGrade is the level.
	GameGrade int32
}

// CharacterList holds the account's characters, oldest first.
type CharacterList struct {
	Characters []CharacterInfo `net:"max=4"`
}

// LeaveLobby leads back to StageCharacters, with a new CharacterList.
type LeaveLobby struct{}

// Room is a row of the RoomList.
type Room struct {
	RoomID int64
	Name   string `net:"max=24"`
	// Server is the name of the server that runs the room.
	Server   string `net:"max=32"`
	Players  int32
	Capacity int32
}

// RoomList holds the rooms of all servers, oldest first. Players in the lobby
// get it on arrival and whenever it changes.
type RoomList struct {
	Rooms []Room `net:"max=256"`
}

// CreateRoom opens a room on this server and joins it. The room closes when
// its last player leaves.
type CreateRoom struct {
	Name string `net:"max=128"`
}

// JoinRoom leads to StageArena, or to a Transfer if another server runs the room.
type JoinRoom struct {
	RoomID int64
}

// LeaveRoom leads back to StageLobby, on the same server.
type LeaveRoom struct{}

// Transfer sends the client to another server. The session here has ended,
// though no StageChanged says so: disconnect, connect to Address trusting
// Fingerprint, and send Redeem.
type Transfer struct {
	Address string `net:"max=262"`
	// Fingerprint is that of the server's certificate.
	Fingerprint string `net:"max=128"`
	Ticket      string `net:"max=64,secret"`
}

// Redeem logs in with a Transfer's ticket, which works once. It leads to
// StageArena, or to StageLobby with RoomGone or RoomFull.
type Redeem struct {
	Ticket string `net:"max=64,secret"`
}

// Say sends a line to everyone in this server's lobby, or in the sender's room.
type Say struct {
	Text string `net:"max=1024"`
}

// Chat is a line that someone said. Its sender gets it too. Both fields are
// plain text: escape them before they meet markup.
type Chat struct {
	Nickname string `net:"max=16"`
	Text     string `net:"max=200"`
}

// Pulse comes several times a second, so that a client can tell an idle server from a dead one.
type Pulse struct{}

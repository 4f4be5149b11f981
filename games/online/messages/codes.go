package messages

// Code is the outcome of a request. The client translates it.
type Code string

// The codes.
const (
	OK                Code = "ok"
	WrongStage        Code = "wrong_stage"         // the request does not suit the player's stage
	Busy              Code = "busy"                // an earlier request is unanswered, or the server is overloaded
	ServerError       Code = "server_error"        // the database failed
	BadName           Code = "bad_name"            // see CleanName
	BadPassword       Code = "bad_password"        // see CleanPassword
	NameTaken         Code = "name_taken"          // an account has that name
	WrongLogin        Code = "wrong_login"         // the name is unknown or the password is wrong
	Throttled         Code = "throttled"           // too many attempts or lines; see Result.RetryAfter
	LoggedInElsewhere Code = "logged_in_elsewhere" // a newer login ended this session
	BadNickname       Code = "bad_nickname"        // see CleanNickname
	BadFigure         Code = "bad_figure"          // neither Male nor Female
	NicknameTaken     Code = "nickname_taken"      // a character has that nickname
	TooManyCharacters Code = "too_many_characters" // the account has MaxCharacters
	NoCharacter       Code = "no_character"        // the account has no such character
	BadRoomName       Code = "bad_room_name"       // see CleanRoomName
	TooManyRooms      Code = "too_many_rooms"      // the servers have MaxRooms
	RoomGone          Code = "room_gone"           // the room has closed
	RoomFull          Code = "room_full"           // the room has no free place
	BadTicket         Code = "bad_ticket"          // the ticket is unknown, used or old
	BadText           Code = "bad_text"            // see CleanChat
)

// Codes returns every code, so that a client can check its translations.
func Codes() []Code {
	return []Code{
		OK, WrongStage, Busy, ServerError, BadName, BadPassword, NameTaken, WrongLogin, Throttled,
		LoggedInElsewhere, BadNickname, BadFigure, NicknameTaken, TooManyCharacters, NoCharacter,
		BadRoomName, TooManyRooms, RoomGone, RoomFull, BadTicket, BadText,
	}
}

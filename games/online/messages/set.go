package messages

import "github.com/carina-engine/carina/network"

// Set holds the messages of one network plugin, to send and to hear.
type Set struct {
	// From a client.
	Register        *network.Message[Register]
	Login           *network.Message[Login]
	Logout          *network.Message[Logout]
	CreateCharacter *network.Message[CreateCharacter]
	SelectCharacter *network.Message[SelectCharacter]
	LeaveLobby      *network.Message[LeaveLobby]
	CreateRoom      *network.Message[CreateRoom]
	JoinRoom        *network.Message[JoinRoom]
	LeaveRoom       *network.Message[LeaveRoom]
	Redeem          *network.Message[Redeem]
	Say             *network.Message[Say]

	// From the server.
	Result        *network.Message[Result]
	StageChanged  *network.Message[StageChanged]
	CharacterInfo *network.Message[CharacterInfo]
	CharacterList *network.Message[CharacterList]
	RoomList      *network.Message[RoomList]
	Transfer      *network.Message[Transfer]
	Chat          *network.Message[Chat]
	Pulse         *network.Message[Pulse]
}

// Define registers the messages. A server and a client each call it once.
func Define(net *network.Plugin) *Set {
	return &Set{
		Register:        network.Define[Register](net, TypeRegister, network.ToServer),
		Login:           network.Define[Login](net, TypeLogin, network.ToServer),
		Logout:          network.Define[Logout](net, TypeLogout, network.ToServer),
		CreateCharacter: network.Define[CreateCharacter](net, TypeCreateCharacter, network.ToServer),
		SelectCharacter: network.Define[SelectCharacter](net, TypeSelectCharacter, network.ToServer),
		LeaveLobby:      network.Define[LeaveLobby](net, TypeLeaveLobby, network.ToServer),
		CreateRoom:      network.Define[CreateRoom](net, TypeCreateRoom, network.ToServer),
		JoinRoom:        network.Define[JoinRoom](net, TypeJoinRoom, network.ToServer),
		LeaveRoom:       network.Define[LeaveRoom](net, TypeLeaveRoom, network.ToServer),
		Redeem:          network.Define[Redeem](net, TypeRedeem, network.ToServer),
		Say:             network.Define[Say](net, TypeSay, network.ToServer),

		Result:        network.Define[Result](net, TypeResult, network.ToClient),
		StageChanged:  network.Define[StageChanged](net, TypeStageChanged, network.ToClient),
		CharacterInfo: network.Define[CharacterInfo](net, TypeCharacterInfo, network.ToClient),
		CharacterList: network.Define[CharacterList](net, TypeCharacterList, network.ToClient),
		RoomList:      network.Define[RoomList](net, TypeRoomList, network.ToClient),
		Transfer:      network.Define[Transfer](net, TypeTransfer, network.ToClient),
		Chat:          network.Define[Chat](net, TypeChat, network.ToClient),
		Pulse:         network.Define[Pulse](net, TypePulse, network.ToClient, network.Unreliable),
	}
}

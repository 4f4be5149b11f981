#define GREEN \
	1.0

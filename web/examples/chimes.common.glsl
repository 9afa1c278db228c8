// The tune, which both the picture and the sound follow.

const float BEAT = 0.3;
const int CHIMES = 10;

int chimeOn(float beat) {
    return int(mod(beat * 3.0 + floor(beat / 4.0) * 2.0 + mod(beat, 2.0) * 4.0, float(CHIMES)));
}

// A pentatonic scale, in hertz.
float pitchOf(int chime) {
    const int SEMITONES[5] = int[](0, 2, 4, 7, 9);
    return 262.0 * exp2(float(chime / 5) + float(SEMITONES[chime % 5]) / 12.0);
}

vec2 mainSound(int samp, float time) {
    vec2 sound = vec2(0.0);
    float now = floor(time / BEAT);
    for (float beat = max(now - 7.0, 0.0); beat <= now; beat++) {
        int chime = chimeOn(beat);
        float age = time - beat * BEAT;
        float phase = 6.2832 * pitchOf(chime) * age;
        float bell = sin(phase + 0.8 * exp(-6.0 * age) * sin(3.5 * phase));
        float pan = float(chime) / float(CHIMES - 1);
        sound += vec2(1.0 - pan, pan) * bell * exp(-2.5 * age) * min(1.0, 300.0 * age);
    }
    return 0.25 * sound;
}

"""Word errors on the clips of DATA/speech, joined into long files with pauses of 0.4 s."""

from benchmarks.speech import material

if __name__ == "__main__":
    data = material.data_folder()
    recordings = {language: material.clips(data, language) for language in ("en", "de", "ru")}
    for name, clips in (recordings | {"alternating": material.alternating(data)}).items():
        with material.saved(material.joined(clips)) as path:
            found = material.text_of(material.transcribe(path))
        print(f"{name}: {material.word_errors([' '.join(clip.text for clip in clips)], [found])}", flush=True)

"""Speakers found when 2, 3 and 5 readers of DATA/speech/en take turns. Long runs repeat their clips."""

from benchmarks.speech import material

if __name__ == "__main__":
    data = material.data_folder()
    for minutes in (2, 20):
        for voices in (2, 3, 5):
            with material.saved(material.joined(material.taking_turns(data, voices), minutes)) as path:
                found = {segment["speaker"] for segment in material.transcribe(path)} - {None}
            print(f"{voices} voices, {minutes} minutes: {len(found)} speakers", flush=True)

"""Voice prints from a speaker-embedding model that reads Kaldi filter banks, such as CAM++."""

from pathlib import Path

import kaldi_native_fbank
import numpy as np

from aime_appliance.config import Settings
from aime_appliance.engines.hearing import session, waveform
from aime_appliance.protocol.speech import PrintVoice, VoicePrint
from aime_appliance.records import SAMPLE_RATE


class Voice:
    def __init__(self, location: Path, settings: Settings) -> None:
        self._name = location.stem
        self._session = session(location, settings)
        self._options = kaldi_native_fbank.FbankOptions()
        self._options.frame_opts.dither = 0
        self._options.mel_opts.num_bins = 80

    def __call__(self, request: PrintVoice) -> VoicePrint:
        bank = kaldi_native_fbank.OnlineFbank(self._options)
        bank.accept_waveform(SAMPLE_RATE, waveform(request.audio, at_least=SAMPLE_RATE // 4).tolist())
        bank.input_finished()
        features = np.stack([bank.get_frame(index) for index in range(bank.num_frames_ready)])
        features -= features.mean(axis=0)
        vector = self._session.run(None, {self._session.get_inputs()[0].name: features[None]})[0].ravel()
        return VoicePrint((vector / max(np.linalg.norm(vector), 1e-9)).tolist(), self._name)

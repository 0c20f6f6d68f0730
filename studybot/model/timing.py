from studybot.decoder.timing import main

if __name__ == "__main__":
    main()
